import type { GroupKind } from '../model/kubernetes/records';
import type { Operator } from './operator';
import { cloudNativePg } from './operators/cloudnative-pg';
import { eck } from './operators/eck';
import { knative } from './operators/knative';
import { openTelemetry } from './operators/opentelemetry';
import { prometheus } from './operators/prometheus';
import { rabbitMq } from './operators/rabbitmq';
import { rook } from './operators/rook';
import { strimzi } from './operators/strimzi';

export const OPERATORS: readonly Operator[] = [
  rook,
  prometheus,
  strimzi,
  cloudNativePg,
  eck,
  rabbitMq,
  openTelemetry,
  knative,
].flat();

/** The operators' own kinds, and those that lie between them and their pods. */
export function ownerKindsOf(operators: readonly Operator[]): GroupKind[] {
  const kinds = operators.flatMap((operator) => [operator, ...(operator.link?.from ?? [])]);
  return [...new Map(kinds.map(({ group, kind }) => [`${group}/${kind}`, { group, kind }])).values()];
}
