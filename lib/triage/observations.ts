import { describeHandler } from '../model/describe-probe';
import { FAILURE_LABELS } from '../model/failure';
import { capitalise, countOf, formatLatency, formatSeconds, formatWindow } from '../model/format';
import { maskProbes } from '../model/masking';
import { timingOf } from '../model/probe';
import { isActive } from '../model/records';
import { killWindow } from '../model/timing';
import { describeEnding, type Cause } from '../model/verdict';
import { lifetimeOf } from './ending';
import { totalOf } from './events';
import type { Evidence, Fault } from './evidence';
import { describeTest, healthyReplicas } from './findings';
import { onsetOf, TOGETHER_MS } from './neighbourhood';

// What was seen, in sentences, whatever the cause turns out to be.

type Sentence = string | false | null | undefined;

const TIGHT_CPU_CORES = 0.5;
const HEAVY_THROTTLING = 0.25;
const SLOWED_BY_CPU: Cause[] = ['timeout', 'hang', 'slow-start'];
const SHARED_BY_REPLICAS: Cause[] = ['timeout', 'hang', 'app-unhealthy', 'crash', 'unknown'];

export function howItFails({ kind, latest }: Fault): string {
  return latest.signal.status ? `HTTP ${latest.signal.status}` : FAILURE_LABELS[kind];
}

function failures({ faults, metrics }: Evidence): Sentence[] {
  const [fault] = faults;
  if (!fault) return [];
  const { probe, kind, settings, replica, latest, opaque } = fault;
  const count = totalOf(
    faults.filter((other) => other.probe === probe && other.kind === kind).flatMap(({ events }) => events),
  );
  const handler = describeHandler(maskProbes({ [probe]: settings })[probe] ?? {});
  const verb = latest.signal.result === 'errored' ? 'could not run' : 'failed';
  const counters = metrics?.(replica.pod.ref.uid)?.probes[probe];
  const latency = counters?.latency
    ? ` Those that passed took ${formatLatency(counters.latency.meanSeconds)} on average.`
    : '';
  return [
    `The ${probe} probe (${handler}) ${verb} at least ${countOf(count, 'time')}: ${howItFails(fault)}.`,
    counters &&
      `The kubelet counts ${counters.passed} passed and ${counters.failed} failed attempts in ${replica.pod.ref.name}.${latency}`,
    opaque && "Istio's agent makes this probe, and answers 500 also when the app refuses it or is too slow.",
  ];
}

function lastEnding({ symptoms: [{ replica, ending, probe }], faults: [fault] }: Evidence): Sentence[] {
  const termination = replica.status?.termination;
  if (!ending || !termination) return [];
  const lifetime = lifetimeOf(termination);
  const after = lifetime === null ? '' : ` after ${formatSeconds(lifetime)}`;
  const timing = probe && timingOf(replica.spec.probes[probe]);
  const gated = probe === 'liveness' && replica.spec.probes.startup;
  const window = timing && !gated && formatWindow(killWindow(timing, fault?.kind === 'timeout' ? 'hang' : 'refusal'));
  return [
    `Last instance: ${describeEnding(ending)}${after}, with exit code ${termination.exitCode}.`,
    window && `An app that never passes this probe is killed after ${window}.`,
  ];
}

function replicas(evidence: Evidence, cause: Cause): Sentence[] {
  const { container, symptoms } = evidence;
  const active = container.replicas.filter(({ pod }) => isActive(pod));
  const troubled = new Set(symptoms.map(({ replica }) => replica)).size;
  if (active.length < 2) return [];
  if (troubled < active.length) {
    const well = healthyReplicas(evidence).length;
    return [
      `${troubled} of ${active.length} replicas ${troubled === 1 ? 'has' : 'have'} this${well ? `, and ${well} ${well === 1 ? 'is' : 'are'} well` : ''}.`,
    ];
  }
  const onsets = symptoms.map(onsetOf);
  const together = Math.max(...onsets) - Math.min(...onsets) < TOGETHER_MS;
  return together && SHARED_BY_REPLICAS.includes(cause)
    ? [`All ${active.length} replicas began to fail together: suspect a dependency that they share.`]
    : [`All ${active.length} replicas have this.`];
}

function cores(quantity: string): number {
  return quantity.endsWith('m') ? parseFloat(quantity) / 1000 : parseFloat(quantity);
}

function cpu({ symptoms, metrics }: Evidence, cause: Cause): Sentence[] {
  if (!SLOWED_BY_CPU.includes(cause)) return [];
  const { cpuLimit, cpuRequest } = symptoms[0].replica.spec.resources;
  const shares = symptoms.flatMap(({ replica }) => metrics?.(replica.pod.ref.uid)?.throttledShare ?? []);
  const share = Math.max(...shares);
  if (share >= HEAVY_THROTTLING) {
    const limit = cpuLimit ? ` than ${cpuLimit}` : '';
    return [
      `It was throttled in ${Math.round(share * 100)}% of recent CPU periods: a higher CPU limit${limit} may be the real cure.`,
    ];
  }
  const tight = shares.length === 0 && cpuLimit && cores(cpuLimit) <= TIGHT_CPU_CORES;
  return [
    tight && `Its CPU limit of ${cpuLimit} is tight, and throttling makes an app slow to start and to answer.`,
    !cpuRequest && !cpuLimit && 'It has no CPU request, so on a busy node it is the first to be starved.',
  ];
}

export function observations(evidence: Evidence, cause: Cause, because: string[]): string[] {
  const tests = (evidence.tests ?? []).filter(({ samples }) => samples.length > 0).slice(0, 2);
  const sentences = [
    ...failures(evidence),
    ...lastEnding(evidence),
    ...because,
    ...tests.map(describeTest),
    ...replicas(evidence, cause),
    ...cpu(evidence, cause),
  ];
  return [...new Set(sentences.filter((sentence) => typeof sentence === 'string').map(capitalise))];
}
