import { listSome } from '../../../model/text/format';
import type { Rule } from '../../rule';

const MAX_NAMED = 3;

export const misspeltKey: Rule = {
  id: 'misspelt-key',
  title: 'Probe key is misspelt',
  severity: 'warning',
  description:
    'A key in a file is nearly the name of a probe or of one of its fields, such as `readinessprobe` or `periodSecond`. It is either rejected or ignored. A key that resembles no known key is not reported, because it may be a newer field.',
  advice: 'Correct the key that the finding names.',
  check({ container }) {
    const clauses = new Set(container.spec.notes?.misspelt?.map(({ key, meant }) => `${key} should be ${meant}`));
    if (clauses.size === 0) return null;
    return { probe: null, message: `A misspelt key is rejected or ignored: ${listSome([...clauses], MAX_NAMED)}.` };
  },
};
