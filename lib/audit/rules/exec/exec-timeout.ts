import { findFaulty, nameFaulty } from '../../calls';
import { isTrivial } from '../../commands';
import { withEvidence, timeoutsSeen } from '../../evidence';
import { raiseTimeouts } from '../../fixes';
import { measured, tightTimeoutMatch } from '../../headroom';
import type { Rule } from '../../rule';
import { execCannotRun } from './exec-cannot-run';
import { execOverruns } from './exec-overruns';

const ENOUGH_SECONDS = 5;

export const execTimeout: Rule = {
  id: 'exec-timeout',
  title: 'Exec probe timeout is too short',
  severity: 'warning',
  description:
    "Measured runs come close to an exec probe's timeout. With none measured: it has the default timeout, which must cover starting a process in the container too. The severity is then info for a readiness probe, and for a trivial command such as `cat`.",
  advice: `Raise the timeout to twice the slowest run, or to ${ENOUGH_SECONDS} s if none is measured.`,
  hazards: [9],
  peers: ['kubectl-probes timeout-at-default'],
  yieldsTo: [execCannotRun, execOverruns],
  check(subject) {
    const { probes, timings, observed } = subject;
    const response = measured(observed, 'response');
    if (response)
      return response.risk === 'tight' && probes[response.probe]?.exec ? tightTimeoutMatch(observed, response) : null;
    const faulty = findFaulty(probes, ({ exec }, type) => exec && timings[type]?.timeoutSeconds === 1);
    if (!faulty || observed.cause === 'hang') return null;
    const { type, probe, types } = faulty;
    return {
      probe: type,
      severity: type === 'readiness' || isTrivial(probe) ? 'info' : 'warning',
      message: `${nameFaulty(faulty)} gives its command 1 s to start and finish, so a busy node can ${type === 'readiness' ? 'make a healthy pod unready' : 'restart a healthy container'}.`,
      fix: raiseTimeouts(subject, types, ENOUGH_SECONDS),
      ...withEvidence(observed, timeoutsSeen(observed, types)),
    };
  },
};
