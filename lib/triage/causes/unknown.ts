import { FAILURE_LABELS } from '../../model/failure';
import { describeEnding } from '../../model/verdict';
import type { Diagnosis, Evidence } from '../evidence';

function whatIsSeen({ symptoms: [{ replica, ending, probe }], faults: [fault] }: Evidence): string {
  if (fault) {
    const status = fault.events[0]?.signal.status;
    const how = status ? `HTTP ${status}` : FAILURE_LABELS[fault.kind];
    const verb = fault.trouble === 'unchecked' ? 'cannot run, and so never acts' : 'fails';
    return `The ${fault.probe} probe ${verb}: ${how}. A longer timeout will not help.`;
  }
  if (ending) return `It was ${describeEnding(ending)}, and no event says why.`;
  if (probe) return `Its ${probe} probe does not pass, and no event says why.`;
  return `It cannot start: ${replica.pod.blocked ?? replica.status?.waitingReason}. This is not a probe problem.`;
}

export function unknown(evidence: Evidence): Diagnosis {
  return { cause: 'unknown', confidence: 'possible', summary: whatIsSeen(evidence) };
}
