import { listOf } from '../text/format';
import {
  fieldsIn,
  isExpression,
  isNumberField,
  numberOf,
  withEdit,
  type CheckEdit,
  type CheckField,
  type CheckNumberField,
  type HealthCheck,
} from './health-check';
import type { Problem } from '../probe/validation';

// `terraform validate` checks few of these, so a breach shows only when it is applied.

export interface CheckProblem extends Problem {
  field: CheckField;
}

export const CHECK_RANGES: Record<CheckNumberField, readonly [least: number, most: number]> = {
  checkIntervalSec: [1, 300],
  timeoutSec: [1, 300],
  healthyThreshold: [1, 10],
  unhealthyThreshold: [1, 10],
  initialDelaySec: [0, 3600],
  port: [1, 65535],
};

export const CHECK_CHOICES: Partial<Record<CheckField, readonly string[]>> = {
  portSpecification: ['USE_FIXED_PORT', 'USE_NAMED_PORT', 'USE_SERVING_PORT'],
  proxyHeader: ['NONE', 'PROXY_V1'],
};

const MAX_TEXT_LENGTH = 1024;
const ASCII_FIELDS: readonly CheckField[] = ['request', 'response', 'grpcServiceName'];

function valueProblem(field: CheckField, value: number | string): string | undefined {
  if (isNumberField(field)) {
    if (typeof value !== 'number' || !Number.isInteger(value)) return 'must be a whole number';
    const [least, most] = CHECK_RANGES[field];
    return value >= least && value <= most ? undefined : `must be between ${least} and ${most}`;
  }
  const text = String(value);
  const choices = CHECK_CHOICES[field];
  // The provider takes an empty text for one that is not set.
  if (text === '') return undefined;
  if (choices && !choices.includes(text)) return `must be ${listOf(choices, 'or')}`;
  if (field === 'requestPath' && !text.startsWith('/')) return 'must start with /';
  if (!ASCII_FIELDS.includes(field)) return undefined;
  if (/\P{ASCII}/u.test(text)) return 'must be ASCII';
  return text.length > MAX_TEXT_LENGTH ? `must be at most ${MAX_TEXT_LENGTH} characters` : undefined;
}

function portProblems({ check, settings: { port, portName, portSpecification } }: HealthCheck): CheckProblem[] {
  // An expression may come to null.
  const isSet = (value: unknown): boolean => Boolean(value) && !isExpression(value);
  const problems: CheckProblem[] = [];
  const refuse = (field: CheckField, message: string): number => problems.push({ field, message });
  const because = `with ${String(portSpecification)}`;
  if (portSpecification === 'USE_NAMED_PORT' || portSpecification === 'USE_SERVING_PORT') {
    if (isSet(port)) refuse('port', `must not be set ${because}`);
    if (portSpecification === 'USE_SERVING_PORT' && isSet(portName)) refuse('portName', `must not be set ${because}`);
    if (portSpecification === 'USE_NAMED_PORT' && !portName) refuse('portName', `is required ${because}`);
  } else if (check?.type?.startsWith('GRPC') && port === undefined && !portName && !isExpression(portSpecification)) {
    refuse('port', 'is required for gRPC');
  }
  return problems;
}

/** What Compute Engine would refuse, but for a timeout above the interval. */
export function limitProblems(healthCheck: HealthCheck): CheckProblem[] {
  const { settings, fields } = healthCheck;
  const problems = fieldsIn(fields).flatMap((field) => {
    const value = settings[field];
    const required = field === 'initialDelaySec' ? 'is required' : undefined;
    const message = value === undefined ? required : !isExpression(value) && valueProblem(field, value);
    return message ? [{ field, message }] : [];
  });
  return [...problems, ...portProblems(healthCheck)];
}

/** Null unless both are known, and the timeout is the longer. */
export function timeoutAboveInterval(healthCheck: HealthCheck): { timeout: number; interval: number } | null {
  const [timeout, interval] = [numberOf(healthCheck, 'timeoutSec'), numberOf(healthCheck, 'checkIntervalSec')];
  return timeout !== null && interval !== null && timeout > interval ? { timeout, interval } : null;
}

export function validateHealthCheck(healthCheck: HealthCheck): CheckProblem[] {
  const above = timeoutAboveInterval(healthCheck);
  const message = `must not be above the check interval of ${above?.interval} s`;
  return [...limitProblems(healthCheck), ...(above ? [{ field: 'timeoutSec', message } as const] : [])];
}

/** A fault that was there already, in a field that the edit leaves alone, does not block the edit. */
export function validateCheckEdit(healthCheck: HealthCheck, edit: CheckEdit): CheckProblem[] {
  const known = validateHealthCheck(healthCheck);
  const isOld = ({ field, message }: CheckProblem): boolean =>
    edit[field] === undefined && known.some((old) => old.field === field && old.message === message);
  const masked = fieldsIn(edit).filter((field) => /\[masked\b/.test(String(edit[field])));
  return [
    ...masked.map((field) => ({ field, message: 'contains a masked value: enter the real value' })),
    ...validateHealthCheck(withEdit(healthCheck, edit)).filter((problem) => !isOld(problem)),
  ];
}
