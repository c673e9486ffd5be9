import { isoTime } from '../../model/text/format';
import { groupOf, isActive } from '../../model/kubernetes/records';
import { revisionsOf, rollbackCommand } from '../../model/kubernetes/revisions';
import { templateDifferences } from '../../model/kubernetes/template-diff';
import type { SuspectRollout } from '../../model/api/verdict';
import type { TriageContext } from '../context';
import type { Observation } from '../symptoms/observation';
import { symptomsOf } from '../symptoms/symptom';

/** Time to schedule, pull, start and fail. */
export const SOON_AFTER_MS = 15 * 60_000;

/** The rollout that the trouble began with: it came soon after, and the version before is not known to have had it. */
export function suspectRollout(
  { container, symptoms, since }: Observation,
  { now, past, kubectlFlags = [] }: TriageContext,
): SuspectRollout | null {
  const { record, ref } = container.workload;
  // kubectl can take back only the rollouts of Kubernetes' own kinds.
  if (!record || groupOf(ref) !== 'apps' || symptoms.some(({ replica }) => replica.outdated)) return null;
  const [present, previous] = revisionsOf(container.workload);
  if (!present || !previous) return null;

  const active = container.replicas.filter(({ pod }) => isActive(pod));
  const old = active.filter(({ outdated }) => outdated);
  if (old.some((replica) => symptomsOf(replica, now).length > 0)) return null;
  // A version that is returned to keeps its first date, so while old pods remain the new pods' dates tell.
  const firstPodAt = Math.min(...active.filter(({ outdated }) => !outdated).map(({ pod }) => pod.createdAt));
  const at = old.length > 0 && firstPodAt < Infinity ? firstPodAt : present.createdAt;
  if (since - at > SOON_AFTER_MS || past?.troubledBefore(at)) return null;

  const changes = templateDifferences(previous.template, record.template);
  const command = rollbackCommand(kubectlFlags, ref, previous.sequence);
  return changes.length > 0 ? { at: isoTime(at), changes, command } : null;
}
