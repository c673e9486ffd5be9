import type { Risk } from '../../model/api/change';
import type { OperatorRole } from '../../model/kubernetes/destination';
import { countOf, listOf, listSome } from '../../model/text/format';
import { isActive, type ObjectRef, type WorkloadRecord } from '../../model/kubernetes/records';
import { templateDifferences, type ProbeSelection } from '../../model/kubernetes/template-diff';
import type { WorkloadContainer, WorkloadPod } from '../../model/kubernetes/workload';
import { podCountOf, podsReplaced } from '../../owners/rollout-impact';

function servingDowntime({ name }: ObjectRef, single: boolean): Risk {
  const pods = single ? 'its only pod stops' : 'all its pods may stop';
  return {
    code: 'downtime',
    message: `${name} is serving, and ${pods} before a new one is ready, so it will be down.`,
  };
}

function downtime({ ref, rollout }: WorkloadRecord): Risk | null {
  if (podsReplaced(rollout) === 0) return null;
  if (rollout.mode === 'recreate') {
    const message = `${ref.name} uses the Recreate strategy: all its pods stop before a new one starts, so it will be down.`;
    return { code: 'downtime', message };
  }
  if (!rollout.allAtOnce || rollout.readyReplicas === 0) return null;
  return servingDowntime(ref, rollout.replicas === 1);
}

function pendingChanges({ template }: WorkloadRecord, pods: WorkloadPod[], touched: ProbeSelection[]): Risk | null {
  const behind = pods
    .filter(({ record }) => isActive(record))
    .map(({ template: old, outdated }) => {
      if (old) return templateDifferences(old, template, ...touched);
      return outdated ? ['changes that Probedeck cannot read'] : [];
    })
    .filter((found) => found.length > 0);
  if (behind.length === 0) return null;
  const what = listOf([...new Set(behind.flat())]);
  return {
    code: 'pending-changes',
    message: `The template has changes that ${countOf(behind.length, 'pod')} did not get yet, and they roll out with this one: ${what}.`,
  };
}

function floatingTag({ template, rollout }: WorkloadRecord): Risk | null {
  if (template.floatingImages.length === 0 || podsReplaced(rollout) === 0) return null;
  return {
    code: 'floating-tag',
    message: `New pods pull ${listOf(template.floatingImages)} again, and may get a different build from the one that runs now.`,
  };
}

/** The reasons to ask first. `workload` is fresh from the source; the pods come from the cache. */
export function templateRisks(workload: WorkloadRecord, pods: WorkloadPod[], touched: ProbeSelection[]): Risk[] {
  // A CronJob's running Jobs keep their template whatever happens, so nothing is shipped to them.
  const reachable = workload.rollout.mode === 'new-pods-only' ? [] : pods;
  return [downtime(workload), pendingChanges(workload, reachable, touched), floatingTag(workload)].filter(
    (risk) => risk !== null,
  );
}

function operatorDowntime(operator: OperatorRole, reached: WorkloadContainer[]): Risk | null {
  const serving = reached.some(({ replicas }) => replicas.some(({ pod }) => pod.ready));
  const workload = reached[0]?.workload;
  if (!serving || !workload) return null;
  if (operator.downtime) return { code: 'downtime', message: operator.downtime };
  // With several pods, the operator sets the pace. With one, only a Deployment can start another first.
  if (podCountOf(reached) > 1) return null;
  if (workload.ref.kind === 'Deployment') return workload.record && downtime(workload.record);
  return servingDowntime(workload.ref, true);
}

/** `reached` are all the containers that take their probes from the fields that are written. */
export function operatorRisks(operator: OperatorRole, reached: WorkloadContainer[]): Risk[] {
  const record = reached[0]?.workload.record;
  return [operatorDowntime(operator, reached), record ? floatingTag(record) : null].filter((risk) => risk !== null);
}

const MAX_NAMED = 3;

export function widerReach(target: ObjectRef, others: WorkloadContainer[], reach: string): Risk[] {
  if (others.length === 0) return [];
  const list = listSome(
    others.map(({ workload }) => workload.ref.name),
    MAX_NAMED,
  );
  return [
    { code: 'wider-reach', message: `This setting of ${target.kind} ${target.name} also covers ${list}. ${reach}` },
  ];
}
