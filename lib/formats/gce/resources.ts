import type { CheckType } from '../../model/health-check/health-check';
import { factsIn, healingIn, namedPortIn, versionIn } from './group-facts';
import { chooseProtocol, settingRefsIn, timingRefs, type CheckPart, type GroupPart } from './parts';
import { allInside, inside, isCertain, locate, readSwitch, readText, type SettingGroup } from './settings';

// The resources of the google and google-beta providers.

const CHECKS = ['google_compute_health_check', 'google_compute_region_health_check'];
const GROUPS = ['google_compute_instance_group_manager', 'google_compute_region_instance_group_manager'];
const LEGACY_CHECKS = new Map<string, CheckType>([
  ['google_compute_http_health_check', 'HTTP'],
  ['google_compute_https_health_check', 'HTTPS'],
]);

export interface GoogleResource {
  type: string;
  address: string;
  scope: SettingGroup;
}

export function checkResource({ type, address, scope }: GoogleResource): CheckPart | null {
  const legacy = LEGACY_CHECKS.get(type);
  if (!legacy && !CHECKS.includes(type)) return null;
  const name = readText(scope, 'name');
  const common = {
    resource: address,
    name: typeof name === 'string' ? name : null,
    location: locate(scope),
    logging: readSwitch(inside(scope, 'log_config'), 'enable'),
    ignoredKeys: [],
  };
  if (legacy) {
    const settingRefs = { ...timingRefs(scope), ...settingRefsIn(scope, ['port', 'requestPath', 'host']) };
    return { ...common, type: legacy, typeProblem: null, settingRefs };
  }
  const { chosen, typeProblem } = chooseProtocol((protocol) => inside(scope, `${protocol.name}_health_check`));
  const settingRefs = { ...timingRefs(scope), ...(chosen && settingRefsIn(chosen.scope, chosen.protocol.fields)) };
  return { ...common, type: chosen?.protocol.type ?? null, typeProblem, settingRefs };
}

export function groupResource({ type, address, scope }: GoogleResource): GroupPart | null {
  if (!GROUPS.includes(type)) return null;
  const ports = allInside(scope, 'named_port');
  const namedPorts = ports.filter(isCertain).flatMap((port) => {
    const name = readText(port, 'name');
    return typeof name === 'string' ? namedPortIn(port, name, 'port') : [];
  });
  return {
    group: {
      resource: address,
      location: locate(scope),
      ...healingIn(scope),
      namedPorts,
      morePorts: namedPorts.length < ports.length,
      updatePolicy: factsIn(inside(scope, 'update_policy')),
      versions: allInside(scope, 'version').map((version) => versionIn(version, 'unnamed')),
      autoscaler: null,
    },
    policy: inside(scope, 'auto_healing_policies'),
    ownCheck: null,
  };
}
