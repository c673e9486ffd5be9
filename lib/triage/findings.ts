import { sameJson } from '../model/json';
import { PROBE_TYPES, sameHandler, timingOf, type Probe, type ProbeType } from '../model/probe';
import {
  describeEndpoint,
  describeSamples,
  endpointOf,
  passes,
  provesEndpoint,
  type ProbeTest,
  type Sample,
} from '../model/probe-test';
import { isActive } from '../model/records';
import type { Replica } from '../model/workload';
import { failuresOf, secondsBetween } from './events';
import type { Evidence, Fault } from './evidence';
import { symptomsOf } from './trouble';

// Questions that more than one cause asks of the evidence.

export function neverPassed({ course }: Fault): boolean {
  return course.pattern === 'from-the-start' || course.pattern === 'unclear';
}

/** Nothing took the connection. gRPC words that as a timeout, and a mesh as a 500. */
export function nobodyListens({ kind, opaque, latest, settings }: Fault): boolean {
  return kind === 'refused' || opaque || Boolean(settings.grpc && latest.signal.whileConnecting);
}

/** The newest test that went where this probe goes. */
export function testOf({ tests = [] }: Evidence, { settings, replica }: Fault): ProbeTest | undefined {
  const own = endpointOf(settings, replica.spec.ports);
  return tests.find(({ endpoint, samples }) => samples.length > 0 && sameJson(endpoint, own));
}

/** Behind a mesh a timeout reads as a 500, and only a test tells it from the app's own. */
export function timesOut(evidence: Evidence, fault: Fault): boolean {
  if (!fault.opaque) return fault.kind === 'timeout';
  const limit = timingOf(fault.settings)?.timeoutSeconds ?? Infinity;
  const samples = testOf(evidence, fault)?.samples ?? [];
  return samples.some((sample) => sample.result === 'silent' || (passes(sample) && sample.seconds > limit));
}

export function passingSamples(evidence: Evidence, fault: Fault): Sample[] {
  return testOf(evidence, fault)?.samples.filter(passes) ?? [];
}

/** The newest test that passed somewhere other than where this probe goes. */
export function provenElsewhere(evidence: Evidence, fault: Fault): ProbeTest | undefined {
  const own = testOf(evidence, fault);
  if (own?.samples.some(passes)) return undefined;
  return evidence.tests?.find((test) => provesEndpoint(test) && !sameJson(test.endpoint, own?.endpoint));
}

export function describeTest({ endpoint, samples }: ProbeTest): string {
  return `A test of ${describeEndpoint(endpoint)} gave ${describeSamples(samples)}.`;
}

/** The container's other probes that call something else, and against which nothing is known but a late start. */
export function soundSiblings({ container }: Evidence, fault: Fault): { type: ProbeType; probe: Probe }[] {
  return PROBE_TYPES.flatMap((type) => {
    const probe = container.spec.probes[type];
    if (!probe || type === fault.probe || sameHandler(probe, fault.settings)) return [];
    const fails = failuresOf(fault.replica, type).some(
      ({ signal }) => signal.kind !== 'refused' && signal.result !== 'warning',
    );
    return fails ? [] : { type, probe };
  });
}

/** Long enough that a loop would have shown itself. */
const PROVEN_AFTER_SECONDS = 120;

/** Replicas that have run for a while with nothing wrong. */
export function healthyReplicas({ container, now }: Pick<Evidence, 'container' | 'now'>): Replica[] {
  return container.replicas.filter((replica) => {
    const { pod, status } = replica;
    const proven =
      status?.ready && status.startedAt !== null && secondsBetween(status.startedAt, now) > PROVEN_AFTER_SECONDS;
    return proven && isActive(pod) && symptomsOf(replica, now).length === 0;
  });
}

/** Whether this very probe is known to pass on this template, which rules out a mistake in it. */
export function passesElsewhere(evidence: Evidence, fault: Fault): boolean {
  return (
    healthyReplicas(evidence).some(({ outdated }) => outdated === fault.replica.outdated) ||
    passingSamples(evidence, fault).length > 0
  );
}
