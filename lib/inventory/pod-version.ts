import { sameJson } from '../model/json';
import { HANDLER_TYPES, PROBE_TYPES, timingOf, type Probe } from '../model/probe';
import type { PodRecord, Template, WorkloadRecord } from '../model/records';

/** The template that a pod was made from. A Job's is no use for comparing: its controller adds labels to it. */
export function templateOfPod(pod: PodRecord, versions: WorkloadRecord[]): Template | null {
  const { controllerHash } = pod.revision;
  const version = versions.find(({ ref, owner }) =>
    ref.kind === 'ControllerRevision'
      ? ref.name === controllerHash || ref.name === `${owner?.name}-${controllerHash}`
      : ref.kind === 'ReplicaSet' && ref.uid === pod.owner?.uid,
  );
  return version?.template ?? null;
}

function runsProbe(running: Probe | null, wanted: Probe | null, meshed: boolean): boolean {
  if (!running || !wanted) return running === wanted;
  const sameHandler = meshed || HANDLER_TYPES.every((type) => sameJson(running[type], wanted[type]));
  const sameGrace = running.terminationGracePeriodSeconds === wanted.terminationGracePeriodSeconds;
  return sameHandler && sameGrace && sameJson(timingOf(running), timingOf(wanted));
}

/** Webhooks change much else in a pod, so with no better sign only the probes are compared. */
function runsProbesOf(pod: PodRecord, template: Template): boolean {
  return template.containers.every(({ name, probes }) => {
    const running = pod.spec.containers.find((container) => container.name === name);
    return running && PROBE_TYPES.every((type) => runsProbe(running.probes[type], probes[type], running.meshed));
  });
}

export function isOutdated(pod: PodRecord, madeFrom: Template | null, workload: WorkloadRecord): boolean {
  const { template, rollout, generation } = workload;
  const label = pod.revision.templateGeneration ?? pod.revision.controllerHash;
  const labelTells = label !== null && rollout.revision !== null && rollout.observedGeneration >= generation;
  if (labelTells && label === rollout.revision) return false;
  if (madeFrom)
    return madeFrom.fingerprint !== template.fingerprint || !sameJson(madeFrom.containers, template.containers);
  return labelTells || !runsProbesOf(pod, template);
}
