import { programsIn } from '../commands';
import type { Rule } from '../rule';
import { cannotFail } from './cannot-fail';

const LISTERS = ['ps', 'pgrep', 'pidof', 'ls'];
const FILTERS = ['grep', 'egrep', 'wc', 'awk', 'exit'];

export const shallowLiveness: Rule = {
  id: 'shallow-liveness',
  title: 'Liveness only lists processes or files',
  severity: 'info',
  description: `The liveness command is no more than ${LISTERS.join(', ')}. A process that hangs is still there, and Kubernetes already restarts one that exits.`,
  advice: 'Check something that the app must do to pass, such as answering a request or touching a file lately.',
  peers: ['Kyverno deny-commands-in-exec-probe (ps, ls)'],
  yieldsTo: [cannotFail],
  check({ probes: { liveness } }) {
    const [first, ...rest] = liveness?.exec ? programsIn(liveness) : [];
    if (!first || !LISTERS.includes(first) || !rest.every((program) => FILTERS.includes(program))) return null;
    return { probe: 'liveness', message: `Liveness only runs ${first}, which passes while the app hangs.` };
  },
};
