import type { IncidentRoot } from '../../model/api/incident';
import type { Cause, CauseTraits, Reason, Remedy } from '../../model/api/verdict';
import type { ResourceName } from '../../model/kubernetes/resources';
import type { Fact, Facts } from '../facts/fact';

/** The facts show the cause itself, or point to it, or merely fit it. */
export type Support = 'proof' | 'sign' | 'fit';

export interface Hypothesis {
  support: Support;
  /** The first line among them is quoted. */
  for: Fact[];
  /** It is the commonest cause of these facts, which counts as one more for it. */
  usual?: boolean;
  /** Any of these costs it one step of support, and its remedy. */
  against?: Fact[];
  reason?: Reason;
  /** What it fails because of. Several are equally likely. */
  suspects?: IncidentRoot[];
  summary: string;
  advice?: string;
  /** What would settle it, if it stays in doubt. */
  experiment?: string;
  remedy?: Remedy | null;
  /** More of this may end it. */
  mayLack?: ResourceName;
}

export interface CauseMatcher extends CauseTraits {
  id: Cause;
  /** The causes whose symptoms it also produces. They are dropped once it has at least a sign for it. */
  explains?: Cause[];
  match(facts: Facts): Hypothesis | null;
}

/** What a probe meets in an app that is down for some other reason. */
export const SYMPTOMS_OF_A_DOWN_APP: Cause[] = ['timeout', 'hang', 'slow-start', 'app-unhealthy'];

export const NO_PROBE_CHANGE = 'No probe change will help';
