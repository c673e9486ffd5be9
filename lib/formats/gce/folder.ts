import {
  fieldsIn,
  isNumberField,
  type CheckEdit,
  type CheckSettings,
  type HealthCheck,
  type InstanceGroup,
} from '../../model/health-check/health-check';
import { asWritten } from '../../model/health-check/text';
import { blocksOf } from '../hcl/tree';
import { moduleCall, variableValues } from './compute-mig';
import { editFiles, type FileEdit } from './edit';
import { autoscalerIn } from './group-facts';
import { settingRefsIn, type CheckPart, type GroupPart, type SettingRefs } from './parts';
import { References, valuesNamed, type Reference } from './references';
import { checkResource, groupResource, type GoogleResource } from './resources';
import { inside, isWritten, locate, readNumber, readText, settingGroupOf, textOf, type HclFile } from './settings';

export interface CheckEntry {
  healthCheck: HealthCheck;
  edit(edit: CheckEdit): FileEdit[];
}

const BALANCER = /^google_compute_((region_)?backend_service|target_pool)$/;
const AUTOSCALER = /^google_compute_(region_)?autoscaler$/;

/** A module call is a resource of the type "module". */
function resourcesIn(source: HclFile): GoogleResource[] {
  const resources = blocksOf(source.body, 'resource').map((block) => ({ block, path: block.labels }));
  const calls = blocksOf(source.body, 'module').map((block) => ({ block, path: ['module', ...block.labels] }));
  return [...resources, ...calls].map(({ block, path }) => ({
    type: path[0] ?? '',
    address: path.join('.'),
    scope: settingGroupOf(source, block),
  }));
}

function valuesIn(source: HclFile): GroupPart | null {
  const name = source.file.slice(source.file.lastIndexOf('/') + 1);
  return variableValues({ source, name, parent: null, line: 1, holder: source.body });
}

function entryOf(settingRefs: SettingRefs, described: Omit<HealthCheck, 'settings' | 'fields'>): CheckEntry {
  const settings: CheckSettings = {};
  const fields: HealthCheck['fields'] = {};
  for (const field of fieldsIn(settingRefs)) {
    const { scope, key } = settingRefs[field] as Required<SettingRefs>[typeof field];
    const value = isNumberField(field) ? readNumber(scope, key) : readText(scope, key);
    if (value !== undefined) settings[field] = value;
    fields[field] = locate(scope, key);
  }
  const healthCheck = { ...described, settings, fields };
  return { healthCheck, edit: (edit) => editFiles(healthCheck, settingRefs, edit) };
}

/** Joins the checks and groups of one Terraform module, which is one folder. */
class Folder {
  readonly #references: References;
  readonly #groups: GroupPart[];
  readonly #checks: CheckPart[];
  readonly #checkOf: Map<GroupPart, CheckPart | null>;
  readonly #balanced: (Reference & { by: string })[];
  readonly #autoscalers: Map<string, InstanceGroup['autoscaler']>;
  readonly #namesPortsApart: boolean;

  constructor(files: readonly HclFile[]) {
    const resources = files.flatMap(resourcesIn);
    this.#references = new References(files);
    this.#groups = [
      ...resources.map((each) => (each.type === 'module' ? moduleCall(each.scope, each.address) : groupResource(each))),
      ...files.filter(({ file }) => file.endsWith('.tfvars')).map(valuesIn),
    ].filter((part) => part !== null);
    this.#checks = [...resources.map(checkResource), ...this.#groups.map(({ ownCheck }) => ownCheck)].filter(
      (part) => part !== null,
    );
    this.#checkOf = new Map(this.#groups.map((part) => [part, this.#findCheck(part)]));
    this.#balanced = resources.flatMap((resource) => this.#balancedBy(resource));
    this.#autoscalers = new Map(resources.flatMap((resource) => this.#scaledBy(resource)));
    this.#namesPortsApart = resources.some(({ type }) => type === 'google_compute_instance_group_named_port');
  }

  entries(): CheckEntry[] {
    const used = new Set(this.#checkOf.values());
    return [
      ...this.#groups.map((part) => this.#entry(this.#checkOf.get(part) ?? null, part)),
      ...this.#checks.filter((check) => !used.has(check)).map((check) => this.#entry(check, null)),
    ];
  }

  /** None where a condition chooses between two, or between one and something else. */
  #findCheck({ policy, ownCheck }: GroupPart): CheckPart | null {
    const named = policy.expression ? undefined : readText(policy, 'health_check');
    if (named === undefined) return ownCheck;
    const addresses = this.#references.in(asWritten(named)).map(({ address }) => address);
    const [only, another] = this.#checks.filter(({ name, resource }) =>
      typeof named === 'string' ? name === named.split('/').at(-1) : addresses.includes(resource),
    );
    if (!only || another) return null;
    return typeof named === 'string' || this.#references.always(named.expression, only.resource) ? only : null;
  }

  #balancedBy({ type, address, scope }: GoogleResource): (Reference & { by: string })[] {
    if (type === 'module' ? moduleCall(scope, address) : !BALANCER.test(type)) return [];
    // Other modules for groups take a health_check too, so that key counts only in one that is named as a balancer.
    const isBalancer = /(^|[^a-z])(i?lb|load.?balanc)/.test(asWritten(readText(scope, 'source')) ?? '');
    return valuesNamed(scope.holder, isBalancer ? /^health_checks?$/ : /^health_checks$/)
      .flatMap((value) => this.#references.in(textOf(scope, value)))
      .map((reference) => ({ ...reference, by: address }));
  }

  #scaledBy({ type, scope }: GoogleResource): [string, InstanceGroup['autoscaler']][] {
    if (!AUTOSCALER.test(type)) return [];
    const target = asWritten(readText(scope, 'target')) ?? '';
    const written = target.startsWith('each.value') ? asWritten(readText(scope, 'for_each')) : target;
    const autoscaler = autoscalerIn(inside(scope, 'autoscaling_policy'));
    return this.#references
      .in(written ?? '')
      .map(({ address }) => [address.replace(/\.(group_manager|id)$/, ''), autoscaler]);
  }

  #entry(part: CheckPart | null, user: GroupPart | null): CheckEntry {
    const group = user && {
      ...user.group,
      autoscaler: user.group.autoscaler ?? this.#autoscalers.get(user.group.resource) ?? null,
      morePorts: user.group.morePorts || this.#namesPortsApart,
    };
    const check = part && {
      resource: part.resource,
      location: part.location,
      type: part.type,
      typeProblem: part.typeProblem,
      logging: part.logging,
      loadBalancers: this.#balancersOf(part, group),
      groups: this.#groups
        .filter((each) => this.#checkOf.get(each) === part && isWritten(each.policy))
        .map((each) => each.group.resource),
    };
    const { resource: name, location } = (group ?? check) as InstanceGroup;
    const delay = user && isWritten(user.policy) ? settingRefsIn(user.policy, ['initialDelaySec']) : {};
    return entryOf(
      { ...part?.settingRefs, ...delay },
      { name, location, check, group, ignoredKeys: part?.ignoredKeys ?? [] },
    );
  }

  /** Two instances of one resource are two checks. */
  #balancersOf({ resource }: CheckPart, group: InstanceGroup | null): string[] {
    const own = this.#references.in(group?.healthCheck ?? '').find(({ address }) => address === resource)?.index;
    const users = this.#balanced.filter(
      ({ address, index }) => address === resource && (!own || !index || own === index),
    );
    return [...new Set(users.map(({ by }) => by))];
  }
}

/** The health checks and managed instance groups in the .tf and .tfvars files of one folder. */
export function readHealthChecks(files: readonly HclFile[]): CheckEntry[] {
  return new Folder(files).entries();
}

/** Such a file may describe a health check at length, in a type, and still set none. */
export function onlyDeclaresVariables({ body: { attributes, blocks } }: HclFile): boolean {
  return attributes.length === 0 && blocks.length > 0 && blocks.every(({ type }) => type === 'variable');
}
