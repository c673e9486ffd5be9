import type { Action, Cause, SuspectRollout } from '../../model/api/verdict';
import { isActive } from '../../model/kubernetes/records';
import { revisionsOf, rollbackCommand, whyNoRollback, type Revision } from '../../model/kubernetes/revisions';
import { templateDifferences } from '../../model/kubernetes/template-diff';
import type { Workload } from '../../model/kubernetes/workload';
import { countOf, formatSeconds, isoTime, listOf } from '../../model/text/format';
import type { TriageContext } from '../context';
import { SOON_AFTER_MS } from '../facts/rollout';
import { stoppedHealthyAt } from '../symptoms/deleted-pods';
import { RECENT_MS } from '../symptoms/events';
import type { Observation } from '../symptoms/observation';
import { lookAt } from '../symptoms/revision-health';

/** Such an annotation only restarts the pods, mostly for a ConfigMap or Secret, which a rollback leaves as it is. */
const ONLY_RESTARTS = /^annotation \S*(?:restart|checksum|hash|reload)/i;
/** Unless the rollout changed one of these, the old template needs the same image or object that is missing. */
const MUST_DIFFER: Partial<Record<Cause, RegExp>> = {
  'image-pull': /^(?:image|a new container|other settings)/,
  'config-missing': /^(?:env|volume|a new container|other settings)/,
};

interface HealthyRevision {
  revision: Revision;
  /** The ones after it, up to the present one. */
  skipped: Revision[];
  /** Null while its pods still run. */
  replacedAt: number | null;
  evidence: string;
}

/** Null also where a revision ran well for long and then failed, since no rollout began that. */
function lastHealthy(workload: Workload, earlier: Revision[], { now, past }: TriageContext): HealthyRevision | null {
  for (const [index, revision] of earlier.entries()) {
    const [look, seen] = [lookAt(workload, revision, now), past?.revisionHealth(revision.ref.uid)];
    const { readySince = null, failedAt = null } = seen ?? {};
    const healthyAt = look?.healthy ? now : (seen?.healthyAt ?? null);
    const hasFailed = look?.healthy === false || (failedAt !== null && (healthyAt ?? 0) - failedAt < RECENT_MS);
    const healthyMs = healthyAt !== null && readySince !== null ? healthyAt - readySince : 0;
    if (hasFailed && healthyMs > SOON_AFTER_MS) return null;
    if (hasFailed) continue;
    const found = { revision, skipped: earlier.slice(0, index) };
    const name = `Revision ${revision.sequence}`;
    if (healthyAt === null) {
      const replacedAt = stoppedHealthyAt(workload, revision, now);
      if (replacedAt === null) continue;
      const evidence = `${name} has no pods left. Their events show that they ran without failures until they were stopped.`;
      return { ...found, replacedAt, evidence };
    }
    if (look?.healthy)
      return { ...found, replacedAt: null, evidence: `${name} still has ${countOf(look.pods, 'healthy pod')}.` };
    const period = formatSeconds(Math.max(1, Math.round(healthyMs / 1000)));
    return {
      ...found,
      replacedAt: healthyAt,
      evidence: `${name} had been healthy for ${period} when it was last seen.`,
    };
  }
  return null;
}

/** A revision that is returned to keeps its first date, so the pods around the rollout tell when it was. */
function rolledOutAt({ pods }: Workload, present: Revision, { replacedAt }: HealthyRevision): number {
  if (replacedAt !== null) return Math.max(present.createdAt, replacedAt);
  const created = pods
    .filter(({ record, outdated }) => isActive(record) && !outdated)
    .map(({ record }) => record.createdAt);
  return created.length > 0 ? Math.min(...created) : present.createdAt;
}

function aboutSkipped({ skipped }: HealthyRevision): string {
  if (skipped.length === 0) return '';
  const numbers = listOf(skipped.toReversed().map(({ sequence }) => String(sequence)));
  return skipped.length > 1
    ? ` Revisions ${numbers} were not seen to stay healthy.`
    : ` Revision ${numbers} was not seen to stay healthy.`;
}

/** Back to the last revision that was seen to be healthy, where the trouble began with a rollout after it. */
export function rollBack(
  { container, symptoms, since }: Observation,
  cause: Cause,
  context: TriageContext,
): { action: Action; rollout: SuspectRollout } | null {
  const { workload } = container;
  const { record, ref } = workload;
  if (!record || container.injected || record.rollout.mode === 'paused' || whyNoRollback(workload)) return null;
  const [present, ...earlier] = revisionsOf(workload);
  if (!present || symptoms.some(({ replica }) => replica.outdated)) return null;
  const healthy = lastHealthy(workload, earlier, context);
  if (!healthy) return null;
  const at = rolledOutAt(workload, present, healthy);
  if (since - at > SOON_AFTER_MS) return null;

  const { template, sequence: revision } = healthy.revision;
  const changes = templateDifferences(template, record.template);
  if (!changes.some((change) => !ONLY_RESTARTS.test(change) && MUST_DIFFER[cause]?.test(change) !== false)) return null;
  return {
    rollout: { at: isoTime(at), changes, command: rollbackCommand(context.kubectlFlags ?? [], ref, revision) },
    action: {
      kind: 'rollback',
      label: `Roll back to revision ${revision}`,
      effect: `Restores the pod template of revision ${revision}, the last one that was seen to be healthy. You review the changes before they apply.`,
      reasoning: healthy.evidence + aboutSkipped(healthy),
      workaround: false,
      request: { containerId: container.id, baseRevision: present.ref.uid, rollback: { revision } },
    },
  };
}
