import {
  CHECK_TIMING_FIELDS,
  type CheckDefinition,
  type CheckField,
  type CheckType,
  type HealthCheck,
  type InstanceGroup,
} from '../../model/health-check/health-check';
import { listOf } from '../../model/text/format';
import { isCertain, isWritten, type SettingGroup, type SettingRef } from './settings';

export type SettingRefs = Partial<Record<CheckField, SettingRef>>;

/** A check, before it is known who uses it. */
export interface CheckPart extends Omit<CheckDefinition, 'loadBalancers' | 'groups'> {
  /** What Compute Engine calls it, where that is a literal. */
  name: string | null;
  settingRefs: SettingRefs;
  ignoredKeys: HealthCheck['ignoredKeys'];
}

export interface GroupPart {
  group: InstanceGroup;
  /** Its auto_healing_policies, written or not. */
  policy: SettingGroup;
  /** The check that the same module call makes. */
  ownCheck: CheckPart | null;
}

const PORT_FIELDS = ['port', 'portName', 'portSpecification'] as const;
const HTTP_FIELDS = [...PORT_FIELDS, 'requestPath', 'host', 'response', 'proxyHeader'] as const;
const SOCKET_FIELDS = [...PORT_FIELDS, 'request', 'response', 'proxyHeader'] as const;

export interface Protocol {
  /** As Terraform spells it. */
  name: string;
  type: CheckType;
  fields: readonly CheckField[];
}

export const PROTOCOLS: readonly Protocol[] = [
  { name: 'http', type: 'HTTP', fields: HTTP_FIELDS },
  { name: 'https', type: 'HTTPS', fields: HTTP_FIELDS },
  { name: 'http2', type: 'HTTP2', fields: HTTP_FIELDS },
  { name: 'tcp', type: 'TCP', fields: SOCKET_FIELDS },
  { name: 'ssl', type: 'SSL', fields: SOCKET_FIELDS },
  { name: 'grpc', type: 'GRPC', fields: [...PORT_FIELDS, 'grpcServiceName'] },
  { name: 'grpc_tls', type: 'GRPC_WITH_TLS', fields: ['port', 'portSpecification', 'grpcServiceName'] },
];

export function terraformKey(field: CheckField): string {
  return field.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
}

export function settingRefsIn(scope: SettingGroup, fields: readonly CheckField[], keyOf = terraformKey): SettingRefs {
  return Object.fromEntries(fields.map((field) => [field, { scope, key: keyOf(field) }]));
}

export function timingRefs(scope: SettingGroup): SettingRefs {
  return settingRefsIn(scope, CHECK_TIMING_FIELDS);
}

export interface ProtocolChoice {
  chosen: { protocol: Protocol; scope: SettingGroup } | null;
  typeProblem: string | null;
}

/** Of a check that has a block or an object for each protocol, and must use exactly one. */
export function chooseProtocol(scopeFor: (protocol: Protocol) => SettingGroup): ProtocolChoice {
  const written = PROTOCOLS.map((protocol) => ({ protocol, scope: scopeFor(protocol) })).filter(({ scope }) =>
    isWritten(scope),
  );
  const certain = written.filter(({ scope }) => isCertain(scope));
  if (written.length === 0) return { chosen: null, typeProblem: 'it names no protocol' };
  if (certain.length > 1) {
    const names = listOf(certain.map(({ protocol }) => protocol.name));
    return { chosen: null, typeProblem: `it names ${names}, and may have only one protocol` };
  }
  return { chosen: certain[0] ?? (written.length === 1 ? written[0] : null) ?? null, typeProblem: null };
}
