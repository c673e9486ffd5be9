import type { Risk } from '../../model/api/change';
import type { Action } from '../../model/api/verdict';
import { ACTION_WORDS } from '../../model/api/action-words';
import type { OperatorRole } from '../../model/kubernetes/destination';
import type { ProbeSelection } from '../../model/kubernetes/template-diff';
import type { WorkloadContainer } from '../../model/kubernetes/workload';
import { describeOperatorImpact, describeRolloutImpact } from '../../owners/rollout-impact';
import { operatorRisks, templateRisks, widerReach } from './risks';
import type { PatchTarget } from './target';

export interface Consequences {
  reach: string;
  risks: Risk[];
}

interface Reached {
  /** The container in view, if the cache has it. */
  own: WorkloadContainer | undefined;
  /** The others whose probes are held in the same place. */
  others: WorkloadContainer[];
}

export interface Written {
  action: Action['kind'];
  /** The probes of all the steps that go with this one. */
  touched: ProbeSelection[];
}

function ofOwnWorkload(
  target: PatchTarget,
  operator: OperatorRole | null,
  { own, others }: Reached,
  { action, touched }: Written,
): Consequences {
  if (operator) {
    const all = own ? [own, ...others] : others;
    return { reach: describeOperatorImpact(operator, all), risks: operatorRisks(operator, all) };
  }
  // A Rollout that borrows its template still rolls it out in its own way.
  const borrower = own?.workload.record?.templateRef ? own.workload.record : null;
  const record = borrower ?? target.record;
  if (record.type === 'owner') return { reach: 'Restarts the pods that take their probes from it.', risks: [] };
  return {
    reach: describeRolloutImpact(record.rollout, ACTION_WORDS[action]),
    risks: templateRisks(record, own?.workload.pods ?? [], touched),
  };
}

/** What a write to the target restarts, and the reasons to ask first. */
export function consequencesOf(
  target: PatchTarget,
  operator: OperatorRole | null,
  reached: Reached,
  written: Written,
): Consequences {
  const { reach, risks } = ofOwnWorkload(target, operator, reached, written);
  return { reach, risks: [...widerReach(target.ref, reached.others, reach), ...risks] };
}
