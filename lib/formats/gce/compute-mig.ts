import { listOf } from '../../model/text/format';
import { isExpression, type CheckField, type GroupFact } from '../../model/health-check/health-check';
import { asWritten } from '../../model/health-check/text';
import { attributeOf, attributesOf } from '../hcl/tree';
import { autoscalerIn, factsIn, healingIn, namedPortIn, versionIn } from './group-facts';
import {
  chooseProtocol,
  PROTOCOLS,
  settingRefsIn,
  terraformKey,
  timingRefs,
  type CheckPart,
  type GroupPart,
  type SettingRefs,
} from './parts';
import { inside, isWritten, locate, readSwitch, readText, type SettingGroup } from './settings';

// Cloud Foundation Fabric's compute-mig module, as a module call or as the inputs in a .tfvars file.

const CONFIG = 'health_check_config';
const OLD_KEYS = ['type', 'check', 'config', 'logging'];
const OLD_PROTOCOLS = PROTOCOLS.filter(({ name }) => !name.startsWith('grpc'));
const NEW_PROTOCOLS = PROTOCOLS.filter(({ name }) => name !== 'grpc_tls');

type Shape = Pick<CheckPart, 'type' | 'typeProblem' | 'logging' | 'settingRefs' | 'ignoredKeys'>;

function has({ holder }: SettingGroup, ...keys: string[]): boolean {
  return keys.some((key) => attributeOf(holder, key));
}

function keysOf(settingRefs: SettingRefs): string[] {
  return Object.values(settingRefs).map(({ key }) => key);
}

function ignoredIn(scope: SettingGroup, known: string[]): CheckPart['ignoredKeys'] {
  return attributesOf(scope.holder)
    .filter(({ name }) => !known.includes(name) && !name.includes('${'))
    .map(({ name }) => ({ key: `${scope.name}.${name}`, known, location: locate(scope, name) }));
}

/** Up to v18: `{type, check, config, logging}`. */
function oldShape(config: SettingGroup): Shape {
  const type = readText(config, 'type');
  const protocol = OLD_PROTOCOLS.find(({ name }) => name === type);
  const [numbers, call] = [inside(config, 'config'), inside(config, 'check')];
  const [timing, called] = [timingRefs(numbers), protocol ? settingRefsIn(call, protocol.fields) : {}];
  const names = OLD_PROTOCOLS.map(({ name }) => name);
  return {
    type: protocol?.type ?? null,
    typeProblem: protocol || isExpression(type) ? null : `its type must be ${listOf(names, 'or')}`,
    logging: readSwitch(config, 'logging'),
    settingRefs: { ...timing, ...called },
    ignoredKeys: [
      ...ignoredIn(config, OLD_KEYS),
      ...ignoredIn(numbers, keysOf(timing)),
      ...(protocol ? ignoredIn(call, keysOf(called)) : []),
    ],
  };
}

/** From v19: the numbers, and an object named for the protocol. */
function newShape(config: SettingGroup): Shape {
  const { chosen, typeProblem } = chooseProtocol(({ name }) => inside(config, name));
  const keyOf = (field: CheckField): string => (field === 'grpcServiceName' ? 'service_name' : terraformKey(field));
  const [timing, called] = [
    timingRefs(config),
    chosen ? settingRefsIn(chosen.scope, chosen.protocol.fields, keyOf) : {},
  ];
  const known = [...keysOf(timing), 'description', 'enable_logging', ...NEW_PROTOCOLS.map(({ name }) => name)];
  return {
    type: chosen?.protocol.type ?? null,
    typeProblem,
    logging: readSwitch(config, 'enable_logging'),
    settingRefs: { ...timing, ...called },
    ignoredKeys: [...ignoredIn(config, known), ...(chosen ? ignoredIn(chosen.scope, keysOf(called)) : [])],
  };
}

function checkIn(inputs: SettingGroup, resource: string): CheckPart | null {
  const config = inside(inputs, CONFIG);
  if (!isWritten(config)) return null;
  const name = readText(inputs, 'name');
  const shape = has(config, 'type', 'check', 'config') ? oldShape(config) : newShape(config);
  return { resource, name: typeof name === 'string' ? name : null, location: locate(config), ...shape };
}

function versionsIn(inputs: SettingGroup): GroupFact[] {
  const [first, others] = [inside(inputs, 'default_version'), inside(inputs, 'versions')];
  const template = asWritten(readText(inputs, 'instance_template'));
  const name = asWritten(readText(inputs, 'default_version_name')) ?? 'default';
  return [
    ...(template === undefined ? [] : [{ name, value: template }]),
    ...(isWritten(first) ? [versionIn(first, name)] : []),
    ...(others.expression ? factsIn(others) : []),
    ...attributesOf(others.holder).map((version) => versionIn(inside(others, version.name), version.name)),
  ];
}

function groupIn(inputs: SettingGroup, resource: string, checkResource: string): GroupPart {
  const [ports, autoscaler] = [inside(inputs, 'named_ports'), inside(inputs, 'autoscaler_config')];
  const names = attributesOf(ports.holder).map(({ name }) => name);
  return {
    group: {
      resource,
      location: locate(inputs),
      ...healingIn(inputs),
      namedPorts: names.flatMap((name) => namedPortIn(ports, name, name)),
      morePorts: ports.expression !== undefined || names.some((name) => name.includes('${')),
      updatePolicy: factsIn(inside(inputs, 'update_policy')),
      versions: versionsIn(inputs),
      autoscaler: isWritten(autoscaler) ? autoscalerIn(autoscaler) : null,
    },
    policy: inside(inputs, 'auto_healing_policies'),
    ownCheck: checkIn(inputs, checkResource),
  };
}

function namesATemplate(inputs: SettingGroup): boolean {
  return has(inputs, 'instance_template', 'default_version');
}

/** Fabric's load balancer modules have a health_check_config too, and a copy of this one may go by any name. */
export function moduleCall(call: SettingGroup, address: string): GroupPart | null {
  const source = readText(call, 'source');
  const isNamed = typeof source === 'string' && /(^|\/)compute-mig\/?($|\?)/.test(source);
  const isCopy = has(call, CONFIG) && (has(call, 'auto_healing_policies') || namesATemplate(call));
  return isNamed || isCopy ? groupIn(call, address, `${address}.health_check`) : null;
}

/** Unless the file has the module's required inputs, others may come from elsewhere, so their absence says nothing. */
export function variableValues(inputs: SettingGroup): GroupPart | null {
  const hasPolicy = has(inputs, 'auto_healing_policies');
  if (!hasPolicy && !isWritten(inside(inputs, CONFIG))) return null;
  const part = groupIn(inputs, inputs.name, CONFIG);
  const location = locate(inputs, hasPolicy ? 'auto_healing_policies' : CONFIG);
  const isWhole = namesATemplate(inputs);
  const group = {
    ...part.group,
    location,
    autohealing: hasPolicy || isWhole ? part.group.autohealing : 'unknown',
    morePorts: part.group.morePorts || !(isWhole || has(inputs, 'named_ports')),
  };
  return { ...part, group };
}
