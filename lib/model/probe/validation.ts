import {
  GRPC_MODES,
  HANDLER_TYPES,
  HTTP_PROTOCOLS,
  NUMBER_FIELDS,
  SCHEMES,
  type NumberField,
  type Probe,
  type ProbeType,
} from './probe';

/** What the API server would refuse, in its own words. `field` is a path inside the probe, or empty for all of it. */
export interface Problem {
  field: string;
  message: string;
}

const INT32_MAX = 2 ** 31 - 1;

function numberProblem(type: ProbeType, field: NumberField, value: number | string): string | undefined {
  if (typeof value !== 'number' || !Number.isInteger(value)) return 'must be a whole number';
  if (value > INT32_MAX) return `must be at most ${INT32_MAX}`;
  if (field === 'terminationGracePeriodSeconds') {
    if (type === 'readiness') return 'must not be set for readinessProbes';
    return value > 0 ? undefined : 'must be greater than 0';
  }
  if (value < 0) return 'must be greater than or equal to 0';
  if (field === 'successThreshold' && type !== 'readiness' && value > 1) return 'must be 1';
  return undefined;
}

function portNameProblem(name: string): string | undefined {
  if (name.length > 15) return 'must be no more than 15 characters';
  if (!/^[-a-z0-9]+$/.test(name)) return 'must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)';
  if (!/[a-z]/.test(name)) return 'must contain at least one letter (a-z)';
  if (name.includes('--')) return 'must not contain consecutive hyphens';
  if (name.startsWith('-') || name.endsWith('-')) return 'must not begin or end with a hyphen';
  return undefined;
}

function portProblem(port: number | string | undefined, namesAllowed: boolean): string | undefined {
  if (port === undefined || port === '') return 'is required';
  if (typeof port === 'string')
    return namesAllowed ? portNameProblem(port) : 'must be a number: a gRPC probe cannot use a port name';
  return Number.isInteger(port) && port >= 1 && port <= 65535 ? undefined : 'must be between 1 and 65535, inclusive';
}

function choiceProblem(value: string | undefined, choices: readonly string[]): string | undefined {
  return value === undefined || choices.includes(value) ? undefined : `must be ${choices.join(' or ')}`;
}

export function validateProbe(type: ProbeType, probe: Probe): Problem[] {
  const problems: Problem[] = [];
  const check = (field: string, message: string | false | undefined): void => {
    if (message) problems.push({ field, message });
  };

  const handlers = HANDLER_TYPES.filter((handler) => probe[handler]);
  check('', handlers.length === 0 && 'must specify a handler type');
  check(
    '',
    handlers.length > 1 && `may not specify more than 1 handler type (${handlers.join(', ')}): set one to null`,
  );

  const { httpGet, tcpSocket, grpc, exec } = probe;
  if (httpGet) {
    check('httpGet.port', portProblem(httpGet.port, true));
    check('httpGet.scheme', choiceProblem(httpGet.scheme || 'HTTP', SCHEMES));
    check('httpGet.protocol', choiceProblem(httpGet.protocol, HTTP_PROTOCOLS));
    if (httpGet.protocol === 'HTTP2') {
      check('httpGet.scheme', httpGet.scheme === 'HTTPS' && 'must be HTTP when protocol is HTTP2');
      check('httpGet.host', Boolean(httpGet.host) && 'must be empty when protocol is HTTP2');
    }
    httpGet.httpHeaders?.forEach(({ name }, index) => {
      const message = "a valid HTTP header must consist of alphanumeric characters or '-'";
      check(`httpGet.httpHeaders[${index}].name`, !/^[-A-Za-z0-9]+$/.test(name) && message);
    });
  }
  if (tcpSocket) check('tcpSocket.port', portProblem(tcpSocket.port, true));
  if (grpc) {
    check('grpc.port', portProblem(grpc.port, false));
    check('grpc.mode', choiceProblem(grpc.mode, GRPC_MODES));
  }
  if (exec) check('exec.command', !exec.command?.length && 'is required');

  for (const field of NUMBER_FIELDS) {
    const value = probe[field];
    if (value !== undefined) check(field, numberProblem(type, field, value));
  }
  return problems;
}
