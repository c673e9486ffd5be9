import { findFaulty, nameFaulty } from '../../calls';
import { isTrivial } from '../../commands';
import { withEvidence, failuresSeen } from '../../evidence';
import { raiseTimeouts } from '../../fixes';
import type { Rule } from '../../rule';
import { execCannotRun } from './exec-cannot-run';
import { execOverruns } from './exec-overruns';

const ENOUGH_SECONDS = 5;

export const execTimeout: Rule = {
  id: 'exec-timeout',
  title: 'Exec probe has a 1 s timeout',
  severity: 'warning',
  description:
    'An exec probe has the default timeout, which must cover starting a process in the container too. The severity is info for a readiness probe, and for a trivial command such as `cat`.',
  advice: `Raise the timeout to about ${ENOUGH_SECONDS} s.`,
  hazards: [9],
  peers: ['kubectl-probes timeout-at-default'],
  yieldsTo: [execCannotRun, execOverruns],
  check(subject) {
    const { probes, timings, observed } = subject;
    const faulty = findFaulty(probes, ({ exec }, type) => exec && timings[type]?.timeoutSeconds === 1);
    if (!faulty) return null;
    const { type, probe, types } = faulty;
    return {
      probe: type,
      severity: type === 'readiness' || isTrivial(probe) ? 'info' : 'warning',
      message: `${nameFaulty(faulty)} gives its command 1 s to start and finish, so a busy node can ${type === 'readiness' ? 'make a healthy pod unready' : 'restart a healthy container'}.`,
      fix: raiseTimeouts(subject, types, ENOUGH_SECONDS),
      ...withEvidence(observed, failuresSeen(observed, types, ['timeout'])),
    };
  },
};
