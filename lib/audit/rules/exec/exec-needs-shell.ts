import { findFaulty, nameFaulty } from '../../calls';
import { usesShell } from '../../commands';
import { withEvidence, failuresSeen } from '../../evidence';
import type { Rule } from '../../rule';
import { execCannotRun } from './exec-cannot-run';

const OPERATORS = ['|', '||', '&&', '>', '2>&1', '>/dev/null'];

export const execNeedsShell: Rule = {
  id: 'exec-needs-shell',
  title: 'Exec probe uses shell syntax without a shell',
  severity: 'warning',
  description: 'An exec probe has no shell, so a pipe, `&&` or a redirection reaches the program as a plain argument.',
  advice: 'Run the whole line as one argument of `sh -c`.',
  hazards: [16],
  yieldsTo: [execCannotRun],
  check({ probes, observed }) {
    const faulty = findFaulty(
      probes,
      (probe) => !usesShell(probe) && probe.exec?.command?.find((word) => OPERATORS.includes(word)),
    );
    if (!faulty) return null;
    return {
      probe: faulty.type,
      message: `${nameFaulty(faulty)} has no shell, so "${faulty.found}" and everything after it are passed as arguments to the first program.`,
      ...withEvidence(observed, failuresSeen(observed, faulty.types, ['exec-failed']), [
        'exec-broken',
        'app-unhealthy',
        'unknown',
      ]),
    };
  },
};
