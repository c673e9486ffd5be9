import { capitalise, formatSeconds, truncate } from '../text/format';
import {
  calledPort,
  fieldsIn,
  isExpression,
  valueOf,
  type CheckEdit,
  type CheckField,
  type CheckValue,
  type HealthCheck,
} from './health-check';

const MAX_SUMMARY_LENGTH = 40;

export const CHECK_LABELS: Record<CheckField, string> = {
  checkIntervalSec: 'check interval',
  timeoutSec: 'timeout',
  healthyThreshold: 'healthy threshold',
  unhealthyThreshold: 'unhealthy threshold',
  initialDelaySec: 'initial delay',
  port: 'port',
  portName: 'port name',
  portSpecification: 'port specification',
  requestPath: 'request path',
  host: 'host header',
  request: 'request',
  response: 'expected response',
  grpcServiceName: 'gRPC service',
  proxyHeader: 'proxy header',
};

export function asWritten<Plain>(value: Plain | { expression: string }): Plain | string {
  return isExpression(value) ? value.expression : value;
}

export function formatCheckValue(field: CheckField, value: CheckValue): string {
  return typeof value === 'number' && field.endsWith('Sec') ? formatSeconds(value) : String(asWritten(value));
}

/** "Initial delay 30 s → 5 min, timeout default → 3 s" */
export function describeCheckEdit({ before, after }: Record<'before' | 'after', CheckEdit>): string {
  const parts = fieldsIn(after).map((field) => {
    const [from, to] = [before[field] ?? null, after[field] ?? null].map((value) =>
      value === null ? 'default' : truncate(formatCheckValue(field, value), MAX_SUMMARY_LENGTH),
    );
    return `${CHECK_LABELS[field]} ${from} → ${to}`;
  });
  const summary = parts.join(', ');
  return summary.startsWith('gRPC') ? summary : capitalise(summary);
}

function describePort(healthCheck: HealthCheck): string {
  const { port, portName, portSpecification } = healthCheck.settings;
  const called = calledPort(healthCheck);
  if (port !== undefined || portName === undefined) {
    if (called !== undefined) return `on port ${asWritten(called)}`;
    return portSpecification === 'USE_SERVING_PORT' ? 'on the serving port' : '';
  }
  return `on port ${asWritten(portName)}${called === undefined ? '' : ` (${asWritten(called)})`}`;
}

/** "HTTP /healthz on port 8080" */
export function describeCall(healthCheck: HealthCheck): string {
  const { check, group } = healthCheck;
  if (!check) return group?.healthCheck ?? (group?.autohealing === 'off' ? 'No health check' : 'Unknown');
  const what = valueOf(healthCheck, 'requestPath') ?? valueOf(healthCheck, 'grpcServiceName') ?? '';
  return [check.type ?? 'Unknown protocol', asWritten(what), describePort(healthCheck)].filter(Boolean).join(' ');
}
