import { expressionAsText } from '../../model/health-check/expression';
import type { JsonObject } from '../../model/collections/json';
import type { Probe } from '../../model/probe/probe';
import { toJson, valueOf, type Block, type Value } from '../hcl/tree';

/** All that a `probe` block takes, with the defaults of Waypoint 0.6 and later. */
export const SETTINGS = [
  { field: 'initialDelaySeconds', key: 'initial_delay', fallback: 5 },
  { field: 'timeoutSeconds', key: 'timeout', fallback: 5 },
  { field: 'failureThreshold', key: 'failure_threshold', fallback: 30 },
] as const;

function shown(value: Value | undefined, show: (written: string) => string): string | undefined {
  if (value?.kind === 'expression') return show(value.written);
  return value?.kind === 'literal' ? String(value.value) : undefined;
}

export function textOf(block: Block | undefined, key: string): string | undefined {
  return shown(valueOf(block, key), expressionAsText);
}

/** Waypoint cannot tell 0 from absent. */
function asNumber(text: string | undefined): number | string | undefined {
  return (text !== undefined && /^-?[\d.]+$/.test(text) ? Number(text) : text) || undefined;
}

export function numberOf(block: Block | undefined, key: string): number | string | undefined {
  return asNumber(shown(valueOf(block, key), (written) => written));
}

export function portOf(block: Block | undefined, key: string): number | string | undefined {
  return asNumber(textOf(block, key));
}

export function mapOf(block: Block | undefined, key: string): JsonObject {
  const value = valueOf(block, key);
  if (value?.kind === 'object') return toJson(value, ({ written }) => expressionAsText(written)) as JsonObject;
  const unknown = value?.kind === 'expression' && expressionAsText(value.written);
  return unknown ? { [unknown]: unknown } : {};
}

/** The numbers that a `probe` block sets. */
export function numbersIn(probe: Block | undefined): Probe {
  const numbers = SETTINGS.map(({ field, key }) => [field, numberOf(probe, key)]);
  return Object.fromEntries(numbers.filter(([, value]) => value !== undefined)) as Probe;
}
