import { TUNING_RISKS } from '../model/api/tuning';
import type { Evidence } from '../model/probe/evidence';
import { PROBE_TYPES, sameHandler, timingOf, type Probes, type ProbeType } from '../model/probe/probe';
import { combineEdits } from '../model/probe/probe-edit';
import { countResponses, responsesIn, slowResponseOf, spansOf } from '../model/probe/responses';
import { firstTimeoutAbove, GENEROUS_TIMEOUT_SECONDS, MAX_TIMEOUT_SECONDS, timeoutFor } from '../model/probe/sizing';
import { countOf, formatLatency, formatSeconds } from '../model/text/format';
import { MIN_ATTEMPTS, TIGHT_SHARE, type Advice, type TuningInput } from './advice';

const MIN_TIMEOUTS = 3;
const TIMEOUT_SHARE = 0.01;

const HOW_TO_MEASURE = "Use Measure. With --prometheus or --kubelet-metrics, the kubelet's own attempts count too.";

interface Measured {
  slow: number | null;
  responses: number;
  /** The timeout that was in force each time that it timed out, where that was often. */
  exceeded: number[];
}

/** Of every probe that makes the same call. The kubelet times only passes, so each timeout counts as a slow response. */
export function measuredOf({ latency, timeouts }: Evidence, probes: Probes, type: ProbeType): Measured {
  const spans = spansOf(latency, probes, type);
  const responses = countResponses(responsesIn(spans));
  const exceeded = timeouts
    .filter(({ probe, timeoutSeconds }) => {
      const [own, other] = [probes[type], probes[probe]];
      return own && other && sameHandler(own, other) && timeoutSeconds < GENEROUS_TIMEOUT_SECONDS;
    })
    .map(({ timeoutSeconds }) => timeoutSeconds);
  const isOften = exceeded.length >= Math.max(MIN_TIMEOUTS, TIMEOUT_SHARE * responses);
  return { slow: slowResponseOf(spans), responses, exceeded: isOften ? exceeded : [] };
}

function adviceFor({ container, evidence, probes }: TuningInput, probe: ProbeType): Advice[] {
  const limit = timingOf(probes[probe])?.timeoutSeconds;
  if (!limit) return [];
  const { slow, responses, exceeded } = measuredOf(evidence, probes, probe);
  const against = `the ${probe} timeout of ${formatSeconds(limit)}`;
  const headroom = { probe, seen: slow, limit };
  const tight = (summary: string, seconds: number, reasoning: string): Advice[] => {
    const timeoutSeconds = Math.min(seconds, MAX_TIMEOUT_SECONDS);
    const settable = timeoutSeconds > limit && !container.control.destination?.limits[probe]?.all;
    const change = settable ? { edits: { [probe]: { timeoutSeconds } }, reasoning } : undefined;
    return [{ headroom: { ...headroom, risk: 'tight', summary }, change }];
  };

  const took = slow === null ? '' : `The slowest responses take ${formatLatency(slow)}, against ${against}.`;
  // A response that was measured beyond a timeout shows what that timeout hid.
  const timedOut = exceeded.filter((seconds) => seconds >= Math.max(limit, slow ?? 0));
  const firstEstimate = timedOut.length > 0 ? firstTimeoutAbove(Math.max(...timedOut)) : 0;
  if (slow !== null && slow > TIGHT_SHARE * limit && timeoutFor(slow) >= firstEstimate)
    return tight(took, timeoutFor(slow), 'The timeout is twice the slowest responses, rounded up.');
  if (timedOut.length > 0) {
    const summary = `Responses took longer than ${against} at least ${countOf(timedOut.length, 'time')}.`;
    return tight(
      summary,
      firstEstimate,
      'The timeout is a first estimate: a timeout does not show how long the response would have taken.',
    );
  }
  if (responses >= MIN_ATTEMPTS) return [{ headroom: { ...headroom, risk: 'fine', summary: took } }];
  const few =
    responses === 0
      ? 'No response has'
      : `Only ${countOf(responses, 'response')} of the ${MIN_ATTEMPTS} needed ${responses === 1 ? 'has' : 'have'}`;
  const summary = `${few} been timed for the ${probe} probe.`;
  return [{ headroom: { ...headroom, risk: 'unknown', summary }, nextStep: HOW_TO_MEASURE }];
}

/** The probe that has the least headroom, and a longer timeout for each that needs one. */
export function responseAdvice(input: TuningInput): Advice | null {
  const all = PROBE_TYPES.flatMap((type) => adviceFor(input, type));
  // A startup probe passes once for each start, so it would be unknown for months.
  const telling = all.filter(
    ({ headroom }) => all.length === 1 || headroom.probe !== 'startup' || headroom.risk === 'tight',
  );
  const [worst] = telling.sort(
    ({ headroom: a }, { headroom: b }) =>
      TUNING_RISKS.indexOf(a.risk) - TUNING_RISKS.indexOf(b.risk) ||
      (b.seen ?? 0) / b.limit - (a.seen ?? 0) / a.limit ||
      Number(b.probe === 'liveness') - Number(a.probe === 'liveness'),
  );
  const changes = telling.flatMap(({ change }) => change ?? []);
  if (!worst || !changes[0]) return worst ?? null;
  return { ...worst, change: { ...changes[0], edits: combineEdits(changes.map(({ edits }) => edits)) } };
}
