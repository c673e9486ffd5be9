import { formatSeconds } from '../model/format';
import { maskProbes } from '../model/masking';
import {
  DEFAULT_TIMING,
  handlerOf,
  handlerTypeOf,
  portOf,
  timingOf,
  USUAL_STARTUP,
  type Probe,
  type Timing,
} from '../model/probe';
import { attemptSpacing, killWindow, thresholdForBudget } from '../model/timing';
import type { WorkloadContainer } from '../model/workload';
import { neverRuns } from './calls';
import { tcpInterceptor } from './pod';
import { gatedServices, routesTo } from './traffic';

// Probes that are worked out from what a container already has, for the policy and for the rules' fixes.

/** A masked probe, or the reason why there is none, as a clause. */
export type Derived = Probe | string;

export const USUAL_START_SECONDS = startBudget({ ...DEFAULT_TIMING, ...USUAL_STARTUP });

/** How long an app that refuses connections is sure to be left alone. */
export function startBudget(timing: Timing): number {
  return killWindow(timing, 'refusal').earliest;
}

export function formatBudget(timing: Timing): string {
  return formatSeconds(startBudget(timing));
}

/** The threshold at which a probe waits as long as `other` does, both for an app that refuses and for one that hangs. */
function thresholdToMatch(timing: Timing, other: Timing): number {
  const hanging = killWindow(other, 'hang').earliest - timing.initialDelaySeconds - timing.timeoutSeconds;
  return Math.max(
    thresholdForBudget(timing, startBudget(other)),
    Math.ceil(hanging / attemptSpacing(timing, 'hang')) + 1,
  );
}

export function deriveStartup({ spec }: WorkloadContainer, wanted: Probe): Derived {
  const { liveness } = spec.probes;
  const copies = !handlerTypeOf(wanted);
  if (!liveness) return copies ? 'there is no liveness probe to copy' : wanted;
  const former = timingOf(liveness);
  if (!former) return 'the time that the liveness probe allows is unknown, as a setting is not a plain number';
  // A liveness probe that errors does no harm, but a startup probe that errors holds the container back for good.
  if (copies && neverRuns(liveness, spec)) return 'the liveness probe can never run, and neither could a copy';
  const { timeoutSeconds } = former;
  const startup = {
    ...(copies && handlerOf(maskProbes({ liveness }).liveness)),
    ...wanted,
    ...(!wanted.timeoutSeconds && timeoutSeconds > DEFAULT_TIMING.timeoutSeconds && { timeoutSeconds }),
  };
  const timing = timingOf(startup) ?? DEFAULT_TIMING;
  const failureThreshold = thresholdToMatch(timing, former);
  return failureThreshold > timing.failureThreshold ? { ...startup, failureThreshold } : startup;
}

export function deriveReadiness(container: WorkloadContainer, wanted: Probe): Derived {
  if (handlerTypeOf(wanted)) return wanted;
  const { workload, spec } = container;
  if (!workload.services) return 'it is unknown whether a Service targets it';
  const routes = routesTo(container);
  const [first] = routes;
  if (!first)
    return gatedServices(container).length > 0
      ? 'no Service targets a port of its own'
      : 'no Service waits for it to be ready';
  const mesh = tcpInterceptor(container);
  if (mesh) return `${mesh}'s proxy would pass any TCP check`;
  // The port that liveness calls is known to be open.
  const proven = portOf(spec.probes.liveness ?? {}, spec.ports);
  const route = routes.find(({ port, metrics }) => port === proven && metrics === first.metrics) ?? first;
  return { tcpSocket: { port: route.target }, ...wanted };
}
