import type { ContainerDetail } from '@/lib/model/api/container';
import { handlerOf, USUAL_STARTUP, type Probe, type ProbeType } from '@/lib/model/probe/probe';

/** The initial values for a new probe: a handler that the container already uses, or else its first port. */
export function startingProbe({ probes, ports, limits }: ContainerDetail, type: ProbeType): Probe {
  // The operator supplies its own default timings.
  if (limits[type]?.handler) return {};
  const sibling = probes.liveness ?? probes.readiness ?? probes.startup;
  const timing = type === 'startup' ? USUAL_STARTUP : {};
  if (sibling) return { ...handlerOf(sibling), timeoutSeconds: sibling.timeoutSeconds, ...timing };
  return { httpGet: { port: ports[0]?.name ?? ports[0]?.port }, ...timing };
}
