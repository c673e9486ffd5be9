import type { AssessedContainer } from '../../changes/lookup';
import type { Config } from '../../config/config';
import type { Container } from '../../model/api/container';
import { ALL_NAMESPACES, READ_PERMISSIONS, viewerOf, type Viewer } from '../../model/api/people';
import type { Verdict } from '../../model/api/verdict';
import { diagnose, type Assessment } from '../../triage/assess';
import type { Row } from '../indexes/row';

export function seesAll(viewer: Viewer): boolean {
  return READ_PERMISSIONS.every((sight) => viewer.canSee(ALL_NAMESPACES, sight));
}

/** Resting on nothing but what the viewer may read. */
export function assessmentFor(viewer: Viewer, assessment: Assessment): Assessment {
  return seesAll(viewer) ? assessment : diagnose(assessment.observation, assessment.context, viewer);
}

/** The assessment that everyone who sees the container may have. */
export function commonAssessment({ container, assessment }: AssessedContainer): Assessment | null {
  return assessment && assessmentFor(viewerOf(container.workload.ref.namespace, ['pods']), assessment);
}

/** With no viewer, the one that is worked out once for all. */
export function verdictFor(known: AssessedContainer, { signIn }: Config, viewer?: Viewer): Verdict | null {
  if (!known.assessment || !signIn) return known.assessment?.verdict ?? null;
  return (viewer ? assessmentFor(viewer, known.assessment) : commonAssessment(known))?.verdict ?? null;
}

export function assessmentsFor(viewer: Viewer, all: Assessment[]): Assessment[] {
  return all
    .filter(({ observation }) => viewer.canSee(observation.container.workload.ref.namespace))
    .map((assessment) => assessmentFor(viewer, assessment));
}

export function asSeenBy(viewer: Viewer, { view, assessment }: Row): Container {
  return assessment ? { ...view, verdict: assessmentFor(viewer, assessment).verdict } : view;
}
