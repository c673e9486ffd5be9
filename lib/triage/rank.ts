import type { Confidence } from '../model/api/verdict';
import type { CauseMatcher, Hypothesis, Support } from './causes/cause';
import { CAUSES } from './causes/registry';
import { unknown } from './causes/unknown';
import type { Facts, Origin } from './facts/fact';

const STRENGTH: Record<Support, number> = { fit: 1, sign: 2, proof: 3 };
/** Kubernetes' own word, and what a test measured. A log may say anything. */
const DIRECT: Origin[] = ['status', 'probe', 'event', 'node', 'test'];

export interface RankedCause {
  cause: CauseMatcher;
  hypothesis: Hypothesis;
  strength: number;
}

export interface Ranking {
  lead: RankedCause;
  rivals: RankedCause[];
  confidence: Confidence;
}

function candidateOf(cause: CauseMatcher, facts: Facts): RankedCause[] {
  const hypothesis = cause.match(facts);
  const strength = hypothesis ? STRENGTH[hypothesis.support] - Number(Boolean(hypothesis.against?.length)) : 0;
  return hypothesis && strength > 0 ? [{ cause, hypothesis, strength }] : [];
}

function weightOf({ hypothesis }: RankedCause): number {
  // A line that is only the likeliest is there to be quoted.
  const telling = hypothesis.for.filter(({ kind, data }) => kind !== 'line' || data.means !== null);
  return telling.length + Number(hypothesis.usual ?? false) - (hypothesis.against?.length ?? 0);
}

function confidenceOf({ strength, hypothesis }: RankedCause, rivals: RankedCause[]): Confidence {
  const direct = hypothesis.for.some(({ origin }) => DIRECT.includes(origin));
  if (strength === STRENGTH.proof && direct && rivals.length === 0) return 'confirmed';
  return strength >= STRENGTH.sign && rivals.every((rival) => rival.strength < strength) ? 'likely' : 'possible';
}

/** Tries every cause. Of equals, the one with more facts for it leads, and then the commoner. */
export function rank(facts: Facts): Ranking {
  const candidates = CAUSES.flatMap((cause) => candidateOf(cause, facts));
  const explained = candidates.flatMap(({ cause, strength }) => (strength >= STRENGTH.sign && cause.explains) || []);
  const [lead = { cause: unknown, hypothesis: unknown.match(facts), strength: 0 }, ...rest] = candidates
    .filter(({ cause }) => !explained.includes(cause.id))
    .sort((a, b) => b.strength - a.strength || weightOf(b) - weightOf(a));
  const rivals = rest.filter(({ strength }) => lead.strength - strength < STRENGTH.proof - STRENGTH.fit);
  return { lead, rivals, confidence: confidenceOf(lead, rivals) };
}
