import { describeHandler } from '../model/probe/describe-probe';
import { listOf, truncate } from '../model/text/format';
import { sameJson } from '../model/collections/json';
import { maskProbes } from '../model/masking/masking';
import { PLACEHOLDER } from '../model/masking/placeholder';
import { portOf, withDefaults, type Probe, type Probes, type ProbeType } from '../model/probe/probe';
import type { ContainerSpec, Port } from '../model/kubernetes/records';
import { callsItself } from '../model/text/host';
import { isCommandLine, scriptOf } from './commands';

// What probes call.

const MAX_QUOTE_LENGTH = 80;

/** A template or a shell fills it in later, so its value is unknown. */
export function isExpression(value: unknown): boolean {
  return typeof value === 'string' && /\$\{|\{\{|^\$[A-Za-z_]/.test(value);
}

export function writtenPort({ httpGet, tcpSocket, grpc }: Probe): number | string | undefined {
  return (httpGet ?? tcpSocket ?? grpc)?.port;
}

/** Without its query and its last slash. Null for another handler, and for an expression. */
export function pathOf(probe: Probe | null): string | null {
  if (!probe?.httpGet || isExpression(probe.httpGet.path)) return null;
  const [path = ''] = (probe.httpGet.path ?? '').split('?');
  return path.replace(/\/$/, '').replace(/^\/?/, '/');
}

export function portsAreKnown(ports: Port[]): boolean {
  return ports.every(({ name, port }) => !Number.isNaN(port) && !isExpression(name));
}

/** The name of the port that it calls, if the container has no TCP port of that name. */
export function unknownPortName({ httpGet, tcpSocket }: Probe, { ports }: ContainerSpec): string | null {
  const port = (httpGet ?? tcpSocket)?.port;
  if (typeof port !== 'string' || isExpression(port)) return null;
  return ports.some(({ name }) => name === port || isExpression(name)) ? null : port;
}

/** The kubelet cannot even try it. */
export function neverRuns(probe: Probe, spec: ContainerSpec): boolean {
  return unknownPortName(probe, spec) !== null || isCommandLine(probe);
}

/** They ask the same of the same port, however that is written. Headers are not compared. */
export function sameCall(a: Probe, b: Probe, ports: Port[]): boolean {
  const call = (probe: Probe): unknown => {
    const { httpGet, tcpSocket, grpc, exec } = withDefaults(probe);
    const port = portOf(probe, ports) ?? writtenPort(probe);
    const path = httpGet?.path?.replace(/^\/?/, '/');
    return [port, (httpGet ?? tcpSocket)?.host || null, path, grpc?.service, exec?.command];
  };
  return sameJson(call(a), call(b));
}

export function masked(probe: Probe): Probe {
  return maskProbes({ liveness: probe }).liveness;
}

/** Masked, and short. */
export function quoteCall(probe: Probe, ports: Port[] = []): string {
  return truncate(
    describeHandler(masked(probe), ports).replaceAll(PLACEHOLDER, '[masked]').replace(/\s+/g, ' '),
    MAX_QUOTE_LENGTH,
  );
}

/** The probes that have a fault, and what was found in the first. Liveness comes first, as it does the most harm. */
export interface Faulty<Found> {
  type: ProbeType;
  probe: Probe;
  found: Found;
  types: ProbeType[];
}

const BY_HARM = ['liveness', 'startup', 'readiness'] as const satisfies ProbeType[];

export function findFaulty<Found>(
  probes: Probes,
  find: (probe: Probe, type: ProbeType) => Found | null | undefined | false,
): Faulty<Found> | null {
  let faulty: Faulty<Found> | null = null;
  for (const type of BY_HARM) {
    const probe = probes[type];
    const found = probe && find(probe, type);
    if (!probe || !found) continue;
    faulty ??= { type, probe, found, types: [] };
    faulty.types.push(type);
  }
  return faulty;
}

/** "The liveness probe", or "The liveness probe, like the readiness probe,": a singular subject either way. */
export function nameFaulty({ type, types }: Faulty<unknown>): string {
  const others = types.filter((other) => other !== type);
  const like = `, like the ${listOf(others)} probe${others.length > 1 ? 's' : ''},`;
  return `The ${type} probe${others.length > 0 ? like : ''}`;
}

/** The kubelet discards an attempt that errors. So liveness never acts, and the others never pass. */
export function consequenceOfErrors(types: ProbeType[]): string {
  return types.some((type) => type !== 'liveness')
    ? 'the container never becomes ready'
    : 'a hung container is never restarted';
}

/** A variable is not matched: it is most often the pod's own address. */
const HOST = String.raw`([A-Za-z\d][A-Za-z\d.-]{0,252})(?=[\s:/"']|$)(?![^\s/]{0,300}@)`;
const IN_URL = String.raw`://(?:[^\s/@]{0,300}@)?`;
/** To many other programs, such as `df`, -h means something else. */
const CLIENTS = String.raw`\b(?:pg_isready|psql|mysql\w{0,9}|mariadb[\w-]{0,9}|(?:redis|valkey|keydb)-cli|mongo\w{0,9}|ldap\w{1,9}|mosquitto_[ps]ub)\b`;
const AFTER_FLAG = String.raw`(?:${CLIENTS}[^\n;|&]{0,300}?\s-h\s{1,4}|\s--host[\s=])["']?`;
const NAMED_HOST = new RegExp(`(?:${IN_URL}|${AFTER_FLAG})${HOST}`, 'g');

/** A host other than its own that a command calls. It is read from the masked command, since it gets quoted. */
export function otherHostIn(probe: Probe): string | undefined {
  const script = scriptOf(masked(probe));
  // Over a socket, the host of a URL is only a word.
  if (script.includes('--unix-socket')) return undefined;
  return [...script.matchAll(NAMED_HOST)].map(([, host = '']) => host).find((host) => !callsItself(host));
}
