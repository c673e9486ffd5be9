import { detectionWindow } from '../../../model/probe/timing';
import { formatSeconds } from '../../../model/text/format';
import { measured, measuredMatch } from '../../headroom';
import type { Rule } from '../../rule';

/** A shorter wait that could be shorter still is a matter of tuning, and no hazard. */
const HARMFUL_SECONDS = 120;
const SUSPECT_SECONDS = 300;

export const laxProbe: Rule = {
  id: 'lax-probe',
  title: 'Probe waits longer than it needs to',
  severity: 'warning',
  description: `A probe waits far longer than any measured stall or start, so a hung container stays down for that long. The severity is info for a startup probe, and for a wait of up to ${HARMFUL_SECONDS} s. With nothing measured, a liveness probe that waits over ${SUSPECT_SECONDS} s is reported as info.`,
  advice: 'Lower the period or the failure threshold. Tune recommends values once it has seen the container run.',
  check({ timings: { liveness }, observed }) {
    const [hang, start] = [measured(observed, 'hang'), measured(observed, 'start')];
    if (hang?.risk === 'lax') {
      const match = measuredMatch(observed, hang, 'The liveness probe restarts a hung container later than it could.');
      return { ...match, severity: hang.limit > HARMFUL_SECONDS ? 'warning' : 'info' };
    }
    if (start?.risk === 'lax') {
      const message = `The ${start.probe} probe restarts a container that is stuck in startup later than it could.`;
      return { ...measuredMatch(observed, start, message), severity: 'info' };
    }
    const seconds = liveness && !hang ? detectionWindow(liveness, 'hang').latest : 0;
    if (seconds <= SUSPECT_SECONDS) return null;
    const message = `The liveness probe can take ${formatSeconds(seconds)} to notice that the container hangs.`;
    return { probe: 'liveness', severity: 'info', message };
  },
};
