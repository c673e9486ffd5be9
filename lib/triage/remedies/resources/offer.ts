import type { Action } from '../../../model/api/verdict';
import { sameQuantity } from '../../../model/kubernetes/quantity';
import type { Resources } from '../../../model/kubernetes/records';
import {
  describeResourceChange,
  type SomeResources,
  RESOURCE_FIELDS,
  resourceFieldsIn,
  resourcesRevision,
  toResourceEdits,
} from '../../../model/kubernetes/resources';
import { whyResourcesLocked } from '../../../model/kubernetes/resources-owner';
import type { Replica } from '../../../model/kubernetes/workload';
import type { TriageContext } from '../../context';
import type { Facts } from '../../facts/fact';
import type { Ranking } from '../../rank';
import { asTrial } from '../trial';
import { moreCpu } from './more-cpu';
import { moreMemory } from './more-memory';
import type { Proposal } from './proposal';

/** An action, or advice in its place. */
interface ResourcesOffer {
  action?: Action;
  advice?: string;
}

function propose(facts: Facts, replica: Replica, { lead: { hypothesis }, confidence }: Ranking): Proposal | null {
  if (hypothesis.against?.length) return null;
  if (hypothesis.mayLack === 'memory') return moreMemory(facts, replica);
  return hypothesis.mayLack === 'cpu' ? moreCpu(facts, replica, confidence) : null;
}

function effectOf(template: Resources, running: Resources, wanted: SomeResources, firstStep: boolean): string {
  const requestFollows = (['cpu', 'memory'] as const).some(
    (name) => wanted[`${name}Limit`] && !wanted[`${name}Request`] && !template[`${name}Request`],
  );
  const change = `${describeResourceChange(running, wanted)}${firstStep ? ', as a first step' : ''}.`;
  return requestFollows ? `${change} The request is not set, so it rises with the limit.` : change;
}

/** More memory or CPU, where the leading cause may be a lack of it. */
export function offerResources(facts: Facts, ranking: Ranking, { logIsDue }: TriageContext): ResourcesOffer {
  const { container, symptoms, recovered } = facts.observation;
  const replica = symptoms[0]?.replica;
  const proposal = replica && !replica.outdated && !recovered ? propose(facts, replica, ranking) : null;
  if (!replica || !proposal) return {};
  if ('advice' in proposal) return proposal;

  const { resources, label, firstStep, reasoning, instruction } = proposal;
  const locked = whyResourcesLocked(container);
  if (locked) return { advice: `${instruction} ${locked}` };
  const [template, running] = [container.spec.resources, replica.spec.resources];
  const overridden = resourceFieldsIn(resources).find(
    (field) => template[field] !== null && !sameQuantity(template[field], running[field]),
  );
  if (overridden) {
    return {
      advice: `${instruction} The pod's ${RESOURCE_FIELDS[overridden].label} is not its template's, so a VerticalPodAutoscaler or an admission webhook probably sets it. Change it there.`,
    };
  }

  // The log may yet show a heap limit, or another cause.
  if (logIsDue && !symptoms[0]?.obstacle) return {};
  const action: Action = {
    kind: 'resources',
    label,
    effect: effectOf(template, running, resources, firstStep),
    reasoning,
    workaround: false,
    request: {
      containerId: container.id,
      baseRevision: resourcesRevision(template),
      resources: toResourceEdits(resources),
    },
  };
  const inDoubt = ranking.confidence === 'possible' || (ranking.lead.hypothesis.mayLack === 'cpu' && firstStep);
  return { action: inDoubt ? asTrial(action) : action };
}

/** What is said of memory is a more exact form of the cause's own advice. What is said of CPU comes on top of it. */
export function adviceWith(offer: ResourcesOffer, advice: string | null, { lead }: Ranking): string | null {
  if (!offer.advice) return advice;
  return advice && lead.hypothesis.mayLack === 'cpu' ? `${advice} ${offer.advice}` : offer.advice;
}
