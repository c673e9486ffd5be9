import { formatSeconds } from '../../model/format';
import { timingOf } from '../../model/probe';
import type { CauseRule } from '../evidence';
import { raiseTimeout } from '../remedies/raise-timeout';
import { silenceOf, type Silence } from '../silence';

const HOW_OFTEN: Record<Silence['pattern'], string> = {
  constant: 'from the first attempt on',
  intermittent: 'now and then, and passes in between',
  'went-silent': 'after passing at first',
  unclear: 'and there is no telling whether it ever passed',
};

export const timeout: CauseRule = (evidence) => {
  const fault = evidence.faults.find(({ kind }) => kind === 'timeout');
  const timing = fault && timingOf(fault.replica.spec.probes[fault.probe]);
  if (!fault || !timing) return null;
  const { pattern } = silenceOf(fault, evidence.now);
  const remedy = raiseTimeout(evidence);
  const stuck = !remedy && fault.replica.outdated ? ' This pod still runs an older template.' : '';
  return {
    cause: 'timeout',
    confidence: pattern === 'unclear' ? 'possible' : 'likely',
    alternatives: pattern === 'intermittent' ? [] : ['hang'],
    summary: `The ${fault.probe} probe gets no answer within ${formatSeconds(timing.timeoutSeconds)}, ${HOW_OFTEN[pattern]}.${stuck}`,
    remedy,
  };
};
