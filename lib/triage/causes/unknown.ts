import { capitalise } from '../../model/format';
import { timingOf } from '../../model/probe';
import { killWindow } from '../../model/timing';
import { describeEnding, type Cause } from '../../model/verdict';
import { lifetimeOf, SIGKILL_EXIT } from '../ending';
import type { Diagnosis, Evidence } from '../evidence';
import { howItFails } from '../observations';
import type { Symptom } from '../trouble';

type Guess = Pick<Diagnosis, 'summary' | 'alternatives' | 'advice'>;

const NO_EVENTS = 'Its events have expired or may not be read. Test the probe, or wait for the next failure.';

function afterKill({ replica, probe }: Symptom): Cause[] {
  const termination = replica.status?.termination;
  const timing = probe && timingOf(replica.spec.probes[probe]);
  const lifetime = termination && lifetimeOf(termination);
  if (!timing)
    return termination?.exitCode === SIGKILL_EXIT
      ? ['oom', 'hang', 'node-pressure']
      : ['hang', 'timeout', 'node-pressure'];
  const neverPassed = (lifetime ?? 0) <= killWindow(timing, 'hang').latest + replica.pod.spec.graceSeconds;
  return neverPassed ? ['slow-start', 'timeout', 'wrong-port'] : ['hang', 'timeout', 'app-unhealthy'];
}

function guess({ symptoms: [symptom], faults: [fault] }: Evidence): Guess {
  const { replica, ending, probe, trouble } = symptom;
  if (fault) {
    const verb = fault.latest.signal.result === 'errored' ? 'cannot run, and so never acts' : 'fails';
    const alternatives: Cause[] =
      fault.kind === 'runtime-error' ? ['exec-broken', 'node-pressure'] : ['app-unhealthy', 'network'];
    return {
      summary: `The ${fault.probe} probe ${verb}: ${howItFails(fault)}.`,
      alternatives,
      advice: 'Read its events.',
    };
  }
  if (ending) {
    const summary = `${capitalise(describeEnding(ending))}, and no event says why.`;
    return {
      summary,
      alternatives: afterKill(symptom),
      advice: probe ? NO_EVENTS : 'Read the previous log, and look at the node.',
    };
  }
  if (trouble === 'restarting') {
    const summary = 'It keeps restarting, and its status no longer says how it ended.';
    return {
      summary,
      alternatives: ['crash', 'oom', 'slow-start'],
      advice: 'Wait for the next restart, and read its log.',
    };
  }
  if (probe) {
    const summary = `Its ${probe} probe does not pass, and no event says why.`;
    return { summary, alternatives: ['app-unhealthy', 'timeout', 'wrong-port'], advice: NO_EVENTS };
  }
  const summary = `It cannot start: ${replica.pod.blocked ?? replica.status?.waitingReason}.`;
  return { summary, advice: 'This is not a probe problem: read its events.' };
}

export function unknown(evidence: Evidence): Diagnosis {
  return { cause: 'unknown', confidence: 'possible', ...guess(evidence) };
}
