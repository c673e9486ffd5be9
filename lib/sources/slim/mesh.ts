import * as z from 'zod';
import type { PodSpecManifest } from '../../model/kubernetes/manifest';
import { mapProbeTypes, PROBE_TYPES, type Handlers, type Probe } from '../../model/probe/probe';
import type { PodSpec } from '../../model/kubernetes/records';
import { allContainers } from './pod-spec';

// Istio points a pod's HTTP, TCP and gRPC probes at its own agent, and leaves the template and the timings alone.
// It keeps the originals in a variable of its container, by the path that stands for each.

const REWRITTEN_PATH = /^\/app-health\/[^/]+\/(livez|readyz|startupz)$/;
const ORIGINALS_VARIABLE = 'ISTIO_KUBE_APP_PROBERS';

const port = z.union([z.number(), z.string()]);
const text = z.string().optional();
const originalsSchema = z.record(
  z.string(),
  z.object({
    httpGet: z
      .object({
        port,
        path: text,
        scheme: text,
        protocol: text,
        httpHeaders: z.array(z.object({ name: z.string(), value: z.string() })).optional(),
      })
      .optional(),
    tcpSocket: z.object({ port }).optional(),
    grpc: z.object({ port, service: text, mode: text }).optional(),
  }),
);

function isRewritten(probe: Probe | null): boolean {
  return REWRITTEN_PATH.test(probe?.httpGet?.path ?? '');
}

function readOriginals(manifest: PodSpecManifest): Record<string, Handlers> {
  const variables = allContainers(manifest).flatMap(({ env }) => env ?? []);
  try {
    const json = String(variables.find(({ name }) => name === ORIGINALS_VARIABLE)?.value);
    // Go writes an unset gRPC service as null.
    return originalsSchema.parse(JSON.parse(json, (_key, value: unknown) => value ?? undefined));
  } catch {
    // The workload's template still has them.
    return {};
  }
}

/** The pod's probes as they were written. One whose original is lost is left with its timings and no handler. */
export function withOriginalProbes(spec: PodSpec, manifest: PodSpecManifest): PodSpec {
  const isMeshed = ({ probes }: PodSpec['containers'][number]): boolean =>
    PROBE_TYPES.some((type) => isRewritten(probes[type]));
  if (!spec.containers.some(isMeshed)) return spec;
  const originals = readOriginals(manifest);
  const restore = (probe: Probe | null): Probe | null => {
    if (!probe || !isRewritten(probe)) return probe;
    const { httpGet, ...timings } = probe;
    return { ...timings, ...originals[httpGet?.path ?? ''] };
  };
  const containers = spec.containers.map((container) => ({
    ...container,
    meshed: isMeshed(container),
    probes: mapProbeTypes((type) => restore(container.probes[type])),
  }));
  return { ...spec, containers };
}
