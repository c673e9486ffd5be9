import type { Probe } from './probe';

/** Istio points a pod's HTTP, TCP and gRPC probes at its own agent, and leaves the template and the timings alone. */
export function isMeshRewritten(probe: Probe | null): boolean {
  return /^\/app-health\/[^/]+\/(livez|readyz|startupz)$/.test(probe?.httpGet?.path ?? '');
}
