import { formatSeconds } from '../model/text/format';
import {
  DEFAULT_TIMING,
  handlerOf,
  handlerTypeOf,
  portOf,
  timingOf,
  USUAL_STARTUP,
  type Probe,
  type Probes,
  type Timing,
} from '../model/probe/probe';
import type { ContainerSpec } from '../model/kubernetes/records';
import type { ProbeEdits } from '../model/probe/probe-edit';
import { NEW_PROBE_PERIOD_SECONDS } from '../model/probe/sizing';
import { attemptSpacing, killWindow, startBudget, thresholdForBudget } from '../model/probe/timing';
import type { WorkloadContainer } from '../model/kubernetes/workload';
import { callsItself } from '../model/text/host';
import { masked, neverRuns, otherHostIn } from './calls';
import { siblingsOf, tcpInterceptor } from './pod';
import { gatedServices, routesTo, type ServiceRoute } from './traffic';

// Probes that are worked out from what a container already has, for the policy, fixes, remedies and advice.

/** A masked probe, or the reason why there is none, as a clause. */
export type Derived = Probe | string;

export const USUAL_START_SECONDS = startBudget({ ...DEFAULT_TIMING, ...USUAL_STARTUP });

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

/** Why a liveness handler would never let a start finish, though it passes once everything is up. */
function whyNoCopy(container: WorkloadContainer, liveness: Probe): string | null {
  const { spec } = container;
  if (spec.notes?.dynamicLiveness)
    return 'a dynamic block controls the liveness probe, and would not control a copy of it';
  // A liveness probe that errors does no harm, but a startup probe that errors holds the container back for good.
  if (neverRuns(liveness, spec)) return 'the liveness probe can never run, so a copy of it could not run either';
  const { host } = liveness.httpGet ?? liveness.tcpSocket ?? {};
  if (otherHostIn(liveness) || (host && !callsItself(host))) {
    return 'the liveness probe calls another host, which may be waiting for this pod';
  }
  const port = portOf(liveness, spec.ports);
  const uses = (app: ContainerSpec): boolean =>
    app.ports.some((own) => own.port === port) ||
    Object.values(app.probes).some((probe) => probe && portOf(probe, app.ports) === port);
  const app =
    port !== null &&
    spec.role === 'sidecar' &&
    siblingsOf(container).find((other) => other.role === 'app' && uses(other));
  const ownsPort = spec.ports.some((own) => own.port === port);
  return app && !ownsPort
    ? `the liveness probe calls a port of ${app.name}, which starts only after this sidecar`
    : null;
}

export function deriveStartup(container: WorkloadContainer, wanted: Probe): Derived {
  const {
    probes: { liveness },
    notes,
  } = container.spec;
  if (notes?.overlaid) return notes.overlaid;
  const copies = !handlerTypeOf(wanted);
  if (!liveness) return copies ? 'there is no liveness probe to copy' : wanted;
  const former = timingOf(liveness);
  if (!former) return 'the time that the liveness probe allows is unknown, because a setting is not a plain number';
  const obstacle = copies && whyNoCopy(container, liveness);
  if (obstacle) return obstacle;
  const { timeoutSeconds } = former;
  const startup = {
    ...(copies && handlerOf(masked(liveness))),
    ...wanted,
    ...(!wanted.timeoutSeconds && timeoutSeconds > DEFAULT_TIMING.timeoutSeconds && { timeoutSeconds }),
  };
  const timing = timingOf(startup) ?? DEFAULT_TIMING;
  const failureThreshold = thresholdToMatch(timing, former);
  return failureThreshold > timing.failureThreshold ? { ...startup, failureThreshold } : startup;
}

/** Gives a start at least this long: by the startup probe, by a new one, or else by the liveness probe's delay. */
export function deriveBudget(container: WorkloadContainer, probes: Probes, seconds: number): ProbeEdits {
  const timing = timingOf(probes.startup ?? probes.liveness) ?? DEFAULT_TIMING;
  if (probes.startup) return { startup: { failureThreshold: thresholdForBudget(timing, seconds) } };
  const periodSeconds = NEW_PROBE_PERIOD_SECONDS;
  const failureThreshold = thresholdForBudget({ ...DEFAULT_TIMING, periodSeconds }, seconds);
  const startup = deriveStartup({ ...container, spec: { ...container.spec, probes } }, { periodSeconds });
  const limits = container.control.destination?.limits.startup;
  if (typeof startup !== 'string' && !limits?.all && !limits?.handler)
    return { startup: { ...startup, failureThreshold } };
  return { liveness: { initialDelaySeconds: Math.ceil(timing.initialDelaySeconds + seconds - startBudget(timing)) } };
}

/** The one port that is sure to be open in every healthy pod, or the reason why there is none. */
function servingRoute(container: WorkloadContainer, routes: ServiceRoute[]): ServiceRoute | string {
  const { spec, workload } = container;
  const forRequests = routes.filter(({ metrics }) => !metrics);
  if (forRequests.length === 0 && siblingsOf(container).length > 0) {
    return 'the container serves only metrics, and a failing probe would stop traffic to the whole pod';
  }
  const wanted = forRequests.length > 0 ? forRequests : routes;
  // Members find each other through a headless Service, on ports that only their leader may open.
  const forClients = wanted.filter(({ service }) => !service.headless || workload.ref.kind !== 'StatefulSet');
  const [first] = forClients;
  if (!first)
    return 'only a headless Service targets the container, and its peers may need its DNS name before it is ready';
  const proven = forClients.find(({ port }) => port === portOf(spec.probes.liveness ?? {}, spec.ports));
  const several = forClients.some(({ port }) => port !== first.port);
  return (
    proven ??
    (several ? 'Services target several ports of the container, and it is not known which is always open' : first)
  );
}

export function deriveReadiness(container: WorkloadContainer, wanted: Probe): Derived {
  if (container.spec.notes?.overlaid) return container.spec.notes.overlaid;
  if (handlerTypeOf(wanted)) return wanted;
  if (!container.workload.services) return 'it is unknown whether a Service targets the container';
  const routes = routesTo(container);
  if (routes.length === 0) {
    return gatedServices(container).length > 0
      ? 'no Service targets a port of this container'
      : 'no Service waits for the pod to be ready';
  }
  const mesh = tcpInterceptor(container);
  if (mesh) return `${mesh}'s proxy would pass any TCP check`;
  const route = servingRoute(container, routes);
  return typeof route === 'string' ? route : { tcpSocket: { port: route.target }, ...wanted };
}
