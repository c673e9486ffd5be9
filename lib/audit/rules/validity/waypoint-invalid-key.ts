import { truncate } from '../../../model/text/format';
import type { SourceMistake } from '../../../model/files/source-notes';
import type { Rule } from '../../rule';

const MAX_NAMED = 3;

function clauseOf(flaw: Exclude<SourceMistake, { kind: 'ignored-block' }>): string {
  const subject = `${truncate(flaw.key, 40)} on line ${flaw.line}`;
  if (flaw.kind === 'set-twice') return `${subject} is also set in pod.container`;
  return flaw.meant ? `${subject} should be ${flaw.meant}` : `${subject} is not a probe setting`;
}

export const waypointInvalidKey: Rule = {
  id: 'waypoint-invalid-key',
  title: 'Waypoint probe setting is invalid',
  severity: 'critical',
  description:
    "A probe's setting is misspelt, misplaced, or both at the top level and in `pod.container`. A `probe` block takes only `initial_delay`, `timeout` and `failure_threshold`.",
  advice: 'Correct the key that the finding names.',
  check({ container }) {
    const clauses = (container.spec.notes?.flaws ?? []).filter((flaw) => flaw.kind !== 'ignored-block').map(clauseOf);
    if (clauses.length === 0) return null;
    const more = clauses.length > MAX_NAMED ? `; and ${clauses.length - MAX_NAMED} more` : '';
    return {
      probe: 'liveness',
      message: `Waypoint will not deploy this: ${clauses.slice(0, MAX_NAMED).join('; ')}${more}.`,
    };
  },
};
