import { formatSeconds } from '../../../model/text/format';
import type { Probe } from '../../../model/probe/probe';
import { findFaulty, nameFaulty } from '../../calls';
import { scriptOf } from '../../commands';
import { withEvidence, timeoutsSeen } from '../../evidence';
import type { Rule } from '../../rule';

/** The commands `timeout` and `sleep`, and curl's limit. A flag named timeout has no one unit. */
const WAIT =
  /(?:(?<![\w.-])(?:timeout(?: (?:-s \w{1,8}|-k \w{1,8}|-t|-[\w=-]{1,30})){0,3}|sleep)|--max-time) (\d{1,4}(?:\.\d{1,3})?)s?(?![\w.])/g;

function longestWait(probe: Probe): number {
  return Math.max(0, ...[...scriptOf(probe).matchAll(WAIT)].map(([, seconds]) => Number(seconds)));
}

export const execOverruns: Rule = {
  id: 'exec-overruns',
  title: 'Exec probe command can run longer than the timeout',
  severity: 'warning',
  description:
    "The command sleeps, or sets its own time limit, for as long as the probe's timeout or longer. The probe times out first, and some runtimes leave the process running. The severity is info when the two are equal.",
  advice: "Keep the command's own limit below the probe's timeout.",
  hazards: [10],
  check({ probes, timings, observed }) {
    const faulty = findFaulty(probes, (probe, type) => {
      const [wait, timeout] = [probe.exec ? longestWait(probe) : 0, timings[type]?.timeoutSeconds ?? Infinity];
      return wait >= timeout && { wait, timeout };
    });
    if (!faulty) return null;
    const { wait, timeout } = faulty.found;
    const timeoutSeconds = Math.floor(Math.max(...faulty.types.map((type) => longestWait(probes[type] ?? {})))) + 1;
    return {
      probe: faulty.type,
      severity: wait > timeout ? 'warning' : 'info',
      message: `${nameFaulty(faulty)} times out after ${formatSeconds(timeout)}, but its command may wait ${wait} s and can be left running.`,
      fix: {
        probes: Object.fromEntries(faulty.types.map((type) => [type, { timeoutSeconds }])),
        label: `Raise timeout ${formatSeconds(timeout)} → ${formatSeconds(timeoutSeconds)}`,
      },
      ...withEvidence(observed, timeoutsSeen(observed, faulty.types)),
    };
  },
};
