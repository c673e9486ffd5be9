import type { Known } from '../changes/plan';
import type { Container } from '../model/container';
import { ALL_NAMESPACES, type Viewer } from '../model/people';
import { assess, type Assessment } from '../triage/assess';
import type { Context } from '../triage/context';
import type { Row } from './row';

/** Resting on nothing but what the viewer may read. It is worked out again only where that makes a difference. */
export function assessmentFor(viewer: Viewer, { container, assessment }: Known): Assessment | null {
  if (!assessment) return null;
  const { evidence, verdict } = assessment;
  const { namespace } = container.workload.ref;
  const withheld: Partial<Context> = {};
  if (evidence.log && !viewer.canSee(namespace, 'logs')) withheld.log = undefined;
  if (evidence.tests?.length && !viewer.canSee(namespace, 'tests')) withheld.tests = [];
  const seesNodes = viewer.canSee(ALL_NAMESPACES, 'nodes');
  const mayBlameUnseen = verdict.cause === 'node-pressure' && !(seesNodes && viewer.canSee(ALL_NAMESPACES));
  if (!mayBlameUnseen && Object.keys(withheld).length === 0) return assessment;

  return assess(container, {
    ...evidence,
    ...withheld,
    node: seesNodes ? evidence.node : undefined,
    neighbours: (node) => evidence.neighbours?.(node).filter((other) => viewer.canSee(other.namespace)) ?? [],
  });
}

/** The assessment that everyone who sees the container may have. */
export function commonAssessment(known: Known): Assessment | null {
  const { namespace: own } = known.container.workload.ref;
  return assessmentFor({ canSee: (namespace, sight = 'pods') => namespace === own && sight === 'pods' }, known);
}

export function asSeenBy(viewer: Viewer, row: Row): Container {
  const assessment = assessmentFor(viewer, row);
  return assessment === row.assessment ? row.view : { ...row.view, verdict: assessment?.verdict ?? null };
}
