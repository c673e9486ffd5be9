import { describeHandler } from '../model/describe-probe';
import { listOf, truncate } from '../model/format';
import { sameJson } from '../model/json';
import { maskProbes, PLACEHOLDER } from '../model/masking';
import { portOf, PROBE_TYPES, withDefaults, type Probe, type Probes, type ProbeType } from '../model/probe';
import type { ContainerSpec, Port } from '../model/records';
import { isCommandLine } from './commands';

// What probes call.

const LONGEST_QUOTE = 80;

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

/** Masked, and short. */
export function quoteCall(probe: Probe): string {
  const { liveness: masked } = maskProbes({ liveness: probe });
  return truncate(describeHandler(masked).replaceAll(PLACEHOLDER, '[masked]').replace(/\s+/g, ' '), LONGEST_QUOTE);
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
  const faulty = BY_HARM.flatMap((type) => {
    const probe = probes[type];
    const found = probe && find(probe, type);
    return probe && found ? [{ type, probe, found }] : [];
  });
  const types = PROBE_TYPES.filter((type) => faulty.some((each) => each.type === type));
  return faulty[0] ? { ...faulty[0], types } : null;
}

/** "The liveness probe", or "The liveness probe, like the readiness probe,": a singular subject either way. */
export function nameFaulty({ type, types }: Faulty<unknown>): string {
  const others = types.filter((other) => other !== type);
  const like = `, like the ${listOf(others)} probe${others.length > 1 ? 's' : ''},`;
  return `The ${type} probe${others.length > 0 ? like : ''}`;
}
