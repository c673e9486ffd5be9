import { programsIn } from '../../commands';
import type { Rule } from '../../rule';
import { cannotFail } from '../exec/cannot-fail';

const LISTERS = ['ps', 'pgrep', 'pidof', 'ls'];
const FILTERS = ['grep', 'egrep', 'wc', 'awk', 'exit'];

export const shallowLiveness: Rule = {
  id: 'shallow-liveness',
  title: 'Liveness probe only lists processes or files',
  severity: 'info',
  description: `The liveness command only runs one of ${LISTERS.join(', ')}. A hung process is still listed, and Kubernetes already restarts one that exits.`,
  advice: 'Check that the app is working: for example, that it responds to a request or has recently updated a file.',
  peers: ['Kyverno deny-commands-in-exec-probe (ps, ls)'],
  yieldsTo: [cannotFail],
  check({ probes: { liveness } }) {
    const [first, ...rest] = liveness?.exec ? programsIn(liveness) : [];
    if (!first || !LISTERS.includes(first) || !rest.every((program) => FILTERS.includes(program))) return null;
    return {
      probe: 'liveness',
      message: `The liveness probe only runs ${first}, which passes even when the app hangs.`,
    };
  },
};
