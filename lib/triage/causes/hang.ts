import { formatSeconds } from '../../model/format';
import type { CauseRule } from '../evidence';
import { silenceOf } from '../silence';

export const hang: CauseRule = ({ faults, now }) => {
  for (const fault of faults.filter(({ kind }) => kind === 'timeout')) {
    const silence = silenceOf(fault, now);
    if (silence.pattern !== 'went-silent') continue;
    return {
      cause: 'hang',
      confidence: 'likely',
      alternatives: ['timeout'],
      summary: `It passed its ${fault.probe} probe for about ${formatSeconds(silence.afterSeconds)}, then stopped answering. A longer timeout would only hide that: look for a deadlock or an exhausted pool.`,
    };
  }
  return null;
};
