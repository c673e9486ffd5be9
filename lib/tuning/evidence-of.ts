import type { Episode, Evidence, LatencySpan } from '../model/probe/evidence';
import { PROBE_TYPES, type Probes, type Timing } from '../model/probe/probe';
import type { PodHistory, PodSetup, ProbeHistory } from '../model/probe/probe-history';
import { slowResponseOf, spansOf } from '../model/probe/responses';
import { attemptSpacing } from '../model/probe/timing';
import { sumOf } from '../model/text/format';
import { SLACK_SECONDS } from '../triage/symptoms/events';
import { failureRunsOf, type FailureRun } from './failure-runs';
import { endedStalls, killedStall } from './stalls';
import { finishedStarts, isKilledStart, isOfStart, killedStart } from './starts';

export interface EvidenceInput {
  now: number;
  probes: Probes;
  /** What its pods run with now. */
  present: PodSetup;
  history: ProbeHistory;
  latency: LatencySpan[];
  /** For how long since that time its events were seen. */
  secondsWatchedSince(time: number): number;
}

type Episodes = Pick<Evidence, 'starts' | 'stalls' | 'timeouts' | 'looseFailures'> & { runs: FailureRun[] };

/** A verdict comes some time after the first failure, and an app takes some time to recover. */
const DISTURBANCE_MARGIN_MS = 60_000;

function looseGroup(at: number, count: number, timings: Timing[]): Evidence['looseFailures'] {
  const lengths = timings.map((timing) => Math.min(count, timing.failureThreshold) * attemptSpacing(timing, 'hang'));
  return [{ at, count, atMost: Math.max(0, ...lengths) }];
}

function episodesOf(pod: PodHistory, { present, now }: EvidenceInput, slowResponse: number | null): Episodes {
  const runs = failureRunsOf(pod);
  const ofStarts = runs.filter((run) => isOfStart(pod, run));
  const later = runs.filter((run) => !isOfStart(pod, run));
  const starts = finishedStarts(pod, ofStarts, now);
  const stalls = endedStalls(pod, later, slowResponse, now);
  for (const kill of pod.terminations.filter(({ by }) => by === 'liveness' || by === 'startup')) {
    // Its own failures may have been held back, and then the pod's earlier ones stand for them.
    const run = runs.findLast(({ probe, first }) => probe === kill.by && first <= kill.at + 1000);
    if (isKilledStart(pod, kill, run)) starts.push(...killedStart(pod, kill));
    else if (kill.by === 'liveness') stalls.push(...killedStall(pod, kill.at, run?.mode ?? 'hang', slowResponse));
  }

  const calls = PROBE_TYPES.map((type) => present.probes[type]?.call);
  const gate = pod.probes.startup ?? pod.probes.liveness ?? pod.probes.readiness;
  const isSameCall = pod.probes.liveness?.call === present.probes.liveness?.call;
  return {
    runs: runs.filter(({ probe }) => probe === 'liveness'),
    looseFailures: later.flatMap(({ probe, loose, first, setup }) =>
      isSameCall && probe === 'liveness' && loose > 0 ? looseGroup(first, loose + 1, [setup]) : [],
    ),
    // A probe that called the wrong thing never passed, however soon the app was up.
    starts: calls.includes(gate?.call)
      ? starts
      : starts.flatMap((start) => (start.atMost === null ? [] : { ...start, atLeast: 0, isDirect: false })),
    stalls: isSameCall ? stalls : [],
    timeouts: later
      .filter(({ mode, probe, setup }) => mode === 'hang' && setup.call === present.probes[probe]?.call)
      .map(({ first: at, probe, setup: { timeoutSeconds } }) => ({ at, probe, timeoutSeconds })),
  };
}

/** What the kubelet counted, less what events have reported. */
function unreportedFailures(latency: LatencySpan[], runs: FailureRun[], timings: Timing[]): Evidence['looseFailures'] {
  return latency.flatMap(({ probe, origin, from, to, failed }) => {
    if (probe !== 'liveness' || origin !== 'metrics' || failed === 0) return [];
    const reported = runs.filter(
      ({ first, last }) => first <= to + SLACK_SECONDS * 1000 && last >= from - SLACK_SECONDS * 1000,
    );
    const count = failed - sumOf(reported.map((run) => run.count + run.loose));
    return count > 0 ? looseGroup(to, count, timings) : [];
  });
}

/** What a container's history says of its present image. */
export function evidenceOf(input: EvidenceInput): Evidence {
  const { probes, present, history, latency } = input;
  const pods = history.pods.filter(({ image }) => image === present.image);
  const slowResponse = slowResponseOf(spansOf(latency, probes, 'liveness'));
  const found = pods.map((pod) => episodesOf(pod, input, slowResponse));
  const undisturbed = <Item extends Pick<Episode, 'at'> & Partial<Episode>>(items: Item[]): Item[] =>
    items
      .filter(({ at, atMost }) =>
        history.disturbances.every(
          (time) =>
            at > time.at + DISTURBANCE_MARGIN_MS || at + (atMost ?? 0) * 1000 < time.since - DISTURBANCE_MARGIN_MS,
        ),
      )
      .sort((a, b) => a.at - b.at);

  const sameCall = pods.filter((pod) => pod.probes.liveness?.call === present.probes.liveness?.call);
  const counted = latency.filter(({ origin }) => origin === 'metrics');
  const countedMs = Math.max(...counted.map(({ to }) => to)) - Math.min(...counted.map(({ from }) => from));
  const watched =
    sameCall.length > 0
      ? input.secondsWatchedSince(Math.max(history.wholeSince, Math.min(...sameCall.map(({ since }) => since))))
      : 0;
  return {
    watchedSeconds: Math.floor(Math.max(watched, countedMs / 1000)),
    latency,
    starts: undisturbed(found.flatMap(({ starts }) => starts)),
    stalls: undisturbed(found.flatMap(({ stalls }) => stalls)),
    looseFailures: undisturbed([
      ...found.flatMap(({ looseFailures }) => looseFailures),
      ...unreportedFailures(
        latency,
        found.flatMap(({ runs }) => runs),
        [present, ...sameCall].flatMap((pod) => pod.probes.liveness ?? []),
      ),
    ]),
    timeouts: undisturbed(found.flatMap(({ timeouts }) => timeouts)),
  };
}
