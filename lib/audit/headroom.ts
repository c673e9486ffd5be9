import type { Headroom, Headrooms } from '../model/api/tuning';
import { DAY_MS } from '../model/durations';
import { fixOf } from './fixes';
import type { Observed } from './observed';
import type { RuleMatch } from './rule';

/** Null where it is not known, which leaves a rule to guess. A verdict says more of a fault than headroom does. */
export function measured({ tuning, verdict }: Observed, kind: keyof Headrooms): Headroom | null {
  const headroom = tuning?.headroom[kind];
  if (!headroom || headroom.risk === 'unknown') return null;
  if (headroom.risk !== 'fine') return verdict ? null : headroom;
  // Stalls are rare, so it takes a day without one to outweigh what the settings suggest.
  return kind === 'stall' && tuning.evidence.watchedSeconds * 1000 < DAY_MS ? null : headroom;
}

/** A warning that rests on this headroom, with Tune's recommendation as its fix. */
export function measuredMatch({ tuning }: Observed, { probe, summary }: Headroom, message: string): RuleMatch {
  const fix = tuning?.recommended && fixOf(tuning.recommended);
  return { probe, severity: 'warning', message, evidence: summary, fix };
}

export function tightTimeoutMatch(observed: Observed, response: Headroom): RuleMatch {
  const harm = response.probe === 'readiness' ? 'make a healthy pod unready' : 'restart a healthy container';
  const message = `The ${response.probe} probe's timeout leaves too little room, so a slower response can ${harm}.`;
  return measuredMatch(observed, response, message);
}
