import { sameJson } from '../collections/json';

export const PROBE_TYPES = ['startup', 'liveness', 'readiness'] as const;
export type ProbeType = (typeof PROBE_TYPES)[number];

export const HANDLER_TYPES = ['httpGet', 'tcpSocket', 'grpc', 'exec'] as const;
export type HandlerType = (typeof HANDLER_TYPES)[number];

export const SCHEMES = ['HTTP', 'HTTPS'] as const;

/** Of `httpGet.protocol` and `grpc.mode`, which Kubernetes 1.37 adds behind feature gates. */
export const HTTP_PROTOCOLS = ['HTTP1', 'HTTP2'] as const;
export const GRPC_MODES = ['Plaintext', 'TLS'] as const;

export const TIMING_FIELDS = [
  'initialDelaySeconds',
  'periodSeconds',
  'timeoutSeconds',
  'failureThreshold',
  'successThreshold',
] as const;
export type TimingField = (typeof TIMING_FIELDS)[number];

export const NUMBER_FIELDS = [...TIMING_FIELDS, 'terminationGracePeriodSeconds'] as const;
export type NumberField = (typeof NUMBER_FIELDS)[number];

export interface HttpHeader {
  name: string;
  value: string;
}

export interface Handlers {
  httpGet?: {
    port?: number | string;
    path?: string;
    scheme?: string;
    host?: string;
    httpHeaders?: HttpHeader[];
    protocol?: string;
  };
  tcpSocket?: { port?: number | string; host?: string };
  grpc?: { port?: number | string; service?: string; mode?: string };
  exec?: { command?: string[] };
}

/**
 * A probe as its source has it. It may hold fields of newer Kubernetes versions, which every edit keeps.
 * A string in a number's place is an expression in a source file, whose value is unknown.
 */
export type Probe = Handlers & Partial<Record<NumberField, number | string>>;

export type Probes = Record<ProbeType, Probe | null>;

/** Some of a container's probes; null stands for a probe that is absent. */
export type SomeProbes = Partial<Probes>;

export type Timing = Record<TimingField, number>;

export const DEFAULT_TIMING: Timing = {
  initialDelaySeconds: 0,
  periodSeconds: 10,
  timeoutSeconds: 1,
  failureThreshold: 3,
  successThreshold: 1,
};

/** The timing of a startup probe that is added with no start measured. */
export const USUAL_STARTUP = { periodSeconds: 10, failureThreshold: 30 } satisfies Probe;

export type TimingSetting = { state: 'set' | 'defaulted'; value: number } | { state: 'unknown'; written: string };

export function readSetting(probe: Probe, field: TimingField): TimingSetting {
  const written = probe[field];
  if (typeof written === 'string') return { state: 'unknown', written };
  // Kubernetes cannot tell 0 from absent, so 0 means the default too.
  return written ? { state: 'set', value: written } : { state: 'defaulted', value: DEFAULT_TIMING[field] };
}

/** The numbers the kubelet works with, or null when any of them is unknown. */
export function timingOf(probe: Probe | null): Timing | null {
  if (!probe) return null;
  const timing = { ...DEFAULT_TIMING };
  for (const field of TIMING_FIELDS) {
    const setting = readSetting(probe, field);
    if (setting.state === 'unknown') return null;
    timing[field] = setting.value;
  }
  return timing;
}

export function handlerTypeOf(probe: Probe): HandlerType | undefined {
  return HANDLER_TYPES.find((type) => probe[type]);
}

/** The handler alone, to give to another probe. */
export function handlerOf(probe: Probe): Handlers {
  const type = handlerTypeOf(probe);
  return type ? { [type]: probe[type] } : {};
}

/** The probe with another handler in place of its own. */
export function withHandler(probe: Probe | null, handler: Handlers): Probe {
  const rest = { ...probe };
  for (const type of HANDLER_TYPES) delete rest[type];
  return { ...rest, ...handler };
}

export function sameHandler(a: Probe, b: Probe): boolean {
  return HANDLER_TYPES.every((type) => sameJson(a[type], b[type]));
}

export type DeclaredPorts = readonly { name: string | null; port: number }[];

/** The number of the port that a probe calls, or null if it calls none or names one that is not declared. */
export function portOf({ httpGet, tcpSocket, grpc }: Handlers, declared: DeclaredPorts): number | null {
  const port = (httpGet ?? tcpSocket ?? grpc)?.port;
  return typeof port === 'number' ? port : (declared.find(({ name }) => name === port)?.port ?? null);
}

export function probeKey<Type extends ProbeType>(type: Type): `${Type}Probe` {
  return `${type}Probe`;
}

export function mapProbeTypes<Value>(valueOf: (type: ProbeType) => Value): Record<ProbeType, Value> {
  return { startup: valueOf('startup'), liveness: valueOf('liveness'), readiness: valueOf('readiness') };
}

/** The probe types that a partial record includes, in their usual order. */
export function typesIn(probes: Partial<Record<ProbeType, unknown>>): ProbeType[] {
  return PROBE_TYPES.filter((type) => probes[type] !== undefined);
}

export function pickProbes(probes: Probes, types: ProbeType[]): SomeProbes {
  return Object.fromEntries(types.map((type) => [type, probes[type]]));
}

/** As the kubelet sees it. The API server fills these defaults in for pods, but not for custom resources. */
export function withDefaults(probe: Probe): Probe {
  const { httpGet, grpc } = probe;
  // These two defaults are taken out and not filled in, since a cluster without the feature gate has neither field.
  const protocol = httpGet?.protocol === 'HTTP1' ? undefined : httpGet?.protocol;
  const mode = grpc?.mode === 'Plaintext' ? undefined : grpc?.mode;
  return {
    ...probe,
    ...timingOf(probe),
    ...(httpGet && { httpGet: { ...httpGet, path: httpGet.path || '/', scheme: httpGet.scheme || 'HTTP', protocol } }),
    ...(grpc && { grpc: { ...grpc, service: grpc.service ?? '', mode } }),
  };
}

/** The numbers that it sets. */
export function numbersOf(probe: Probe | null): Probe {
  return Object.fromEntries(NUMBER_FIELDS.flatMap((field) => (probe?.[field] ? [[field, probe[field]]] : [])));
}
