import type { Location } from '../files/location';

// Google Compute Engine health checks. Fields and types have the Compute API's names.

export const CHECK_TYPES = ['HTTP', 'HTTPS', 'HTTP2', 'TCP', 'SSL', 'GRPC', 'GRPC_WITH_TLS'] as const;
export type CheckType = (typeof CHECK_TYPES)[number];

export const CHECK_TIMING_FIELDS = [
  'checkIntervalSec',
  'timeoutSec',
  'healthyThreshold',
  'unhealthyThreshold',
] as const;
export const CHECK_NUMBER_FIELDS = [...CHECK_TIMING_FIELDS, 'initialDelaySec', 'port'] as const;
export type CheckNumberField = (typeof CHECK_NUMBER_FIELDS)[number];

const CHECK_TEXT_FIELDS = [
  'portName',
  'portSpecification',
  'requestPath',
  'host',
  'request',
  'response',
  'grpcServiceName',
  'proxyHeader',
] as const;

export const CHECK_FIELDS = [...CHECK_NUMBER_FIELDS, ...CHECK_TEXT_FIELDS] as const;
export type CheckField = (typeof CHECK_FIELDS)[number];

/** Its value is unknown until Terraform runs. */
export interface CheckExpression {
  expression: string;
}

export type CheckValue = number | string | CheckExpression;

/** What the file sets. A field that is absent has its default. */
export type CheckSettings = Partial<Record<CheckField, CheckValue>>;

/** Null removes a field, so that it has its default again. */
export type CheckEdit = Partial<Record<CheckField, number | string | null>>;

/** A line of what is shown of a group, and never edited. */
export interface GroupFact {
  name: string;
  value: string;
}

export interface InstanceGroup {
  /** As Terraform addresses it. */
  resource: string;
  location: Location;
  /** "report-only" has a check, and repairs turned off. "unknown" depends on an expression or on another file. */
  autohealing: 'on' | 'report-only' | 'off' | 'unknown';
  /** What names its check, as written. */
  healthCheck: string | null;
  namedPorts: { name: string; port: number | CheckExpression }[];
  /** Whether it may have more named ports than those. */
  morePorts: boolean;
  updatePolicy: GroupFact[];
  versions: GroupFact[];
  /** Null where no autoscaler is found. A `cooldownSec` of null is the default. */
  autoscaler: { cooldownSec: number | CheckExpression | null } | null;
}

export interface CheckDefinition {
  /** As Terraform addresses it. */
  resource: string;
  location: Location;
  /** Null where an expression decides, or where the file names none or several. */
  type: CheckType | null;
  /** Why Terraform or Compute Engine would refuse its type, if they would. */
  typeProblem: string | null;
  logging: boolean | CheckExpression;
  /** The resources and modules that balance load by it. */
  loadBalancers: string[];
  /** Every group that it heals. */
  groups: string[];
}

/** A check as one group uses it. A check that no group uses stands alone, and so does a group with no check here. */
export interface HealthCheck {
  /** The group's address, or else the check's. */
  name: string;
  location: Location;
  check: CheckDefinition | null;
  group: InstanceGroup | null;
  /** `initialDelaySec` is the group's, and the rest are the check's. */
  settings: CheckSettings;
  /** The fields that it has, each with where it is written, or would be. */
  fields: Partial<Record<CheckField, Location>>;
  /** Keys that the module drops without a word. */
  ignoredKeys: { key: string; known: string[]; location: Location }[];
}

const DEFAULTS: CheckSettings = {
  checkIntervalSec: 5,
  timeoutSec: 5,
  healthyThreshold: 2,
  unhealthyThreshold: 2,
  requestPath: '/',
  proxyHeader: 'NONE',
};

const DEFAULT_PORTS: Partial<Record<CheckType, number>> = { HTTP: 80, HTTPS: 443, HTTP2: 443, TCP: 80, SSL: 443 };

export function isExpression(value: unknown): value is CheckExpression {
  return typeof value === 'object' && value !== null;
}

export function isNumberField(field: CheckField): field is CheckNumberField {
  return CHECK_NUMBER_FIELDS.some((each) => each === field);
}

/** The fields that a partial record includes, in their usual order. */
export function fieldsIn(record: Partial<Record<CheckField, unknown>>): CheckField[] {
  return CHECK_FIELDS.filter((field) => record[field] !== undefined);
}

export function defaultOf({ check, settings, fields }: HealthCheck, field: CheckField): CheckValue | undefined {
  if (!fields[field]) return undefined;
  if (field !== 'port') return DEFAULTS[field];
  const fixed =
    settings.portName === undefined && (settings.portSpecification ?? 'USE_FIXED_PORT') === 'USE_FIXED_PORT';
  return fixed && check?.type ? DEFAULT_PORTS[check.type] : undefined;
}

/** Set or defaulted. */
export function valueOf(healthCheck: HealthCheck, field: CheckField): CheckValue | undefined {
  return healthCheck.settings[field] ?? defaultOf(healthCheck, field);
}

/** Null where it is unknown. */
export function numberOf(healthCheck: HealthCheck, field: CheckNumberField): number | null {
  const value = valueOf(healthCheck, field);
  return typeof value === 'number' ? value : null;
}

/** The port that is called. A number wins over a name, which the group's named ports resolve. */
export function calledPort(healthCheck: HealthCheck): CheckValue | undefined {
  const { settings, group } = healthCheck;
  return valueOf(healthCheck, 'port') ?? group?.namedPorts.find(({ name }) => name === settings.portName)?.port;
}

export function recreatesVms({ group }: HealthCheck): boolean {
  return group?.autohealing === 'on';
}

export function withEdit<Subject extends HealthCheck>(healthCheck: Subject, edit: CheckEdit): Subject {
  const entries = Object.entries({ ...healthCheck.settings, ...edit });
  return { ...healthCheck, settings: Object.fromEntries(entries.filter(([, value]) => value !== null)) };
}
