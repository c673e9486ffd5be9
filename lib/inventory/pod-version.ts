import { sameJson } from '../model/collections/json';
import { mapProbeTypes, PROBE_TYPES, sameHandler, timingOf, withDefaults, type Probe } from '../model/probe/probe';
import type { PodRecord, Template, WorkloadRecord } from '../model/kubernetes/records';
import { resourceDifferences } from '../model/kubernetes/resources';
import type { WorkloadPod } from '../model/kubernetes/workload';
import { adapterFor } from '../owners/registry';
import { isReplicaSet } from './ownership';

type Version = Pick<WorkloadPod, 'template' | 'outdated'>;

/** The template that a pod was made from. A Job's is no use for comparing: its controller adds labels to it. */
function templateOfPod(pod: PodRecord, versions: WorkloadRecord[]): Template | null {
  const { controllerHash } = pod.revision;
  const version = versions.find(({ ref, owner }) =>
    ref.kind === 'ControllerRevision'
      ? ref.name === controllerHash || ref.name === `${owner?.name}-${controllerHash}`
      : isReplicaSet(ref) && ref.uid === pod.owner?.uid,
  );
  return version?.template ?? null;
}

function runsProbe(running: Probe | null, wanted: Probe | null, meshed: boolean): boolean {
  if (!running || !wanted) return running === wanted;
  const sameCall = meshed || sameHandler(withDefaults(running), withDefaults(wanted));
  const sameGrace = running.terminationGracePeriodSeconds === wanted.terminationGracePeriodSeconds;
  return sameCall && sameGrace && sameJson(timingOf(running), timingOf(wanted));
}

/** Webhooks change much else in a pod, so with no better sign only the probes are compared. */
function runsProbesOf(pod: PodRecord, template: Template): boolean {
  return template.containers.every(({ name, probes }) => {
    const running = pod.spec.containers.find((container) => container.name === name);
    return running && PROBE_TYPES.every((type) => runsProbe(running.probes[type], probes[type], running.meshed));
  });
}

function isOutdated(pod: PodRecord, madeFrom: Template | null, workload: WorkloadRecord): boolean {
  const { template, rollout, generation } = workload;
  const label = pod.revision.templateGeneration ?? pod.revision.controllerHash;
  const labelTells = label !== null && rollout.revision !== null && rollout.observedGeneration >= generation;
  if (labelTells && label === rollout.revision) return false;
  if (madeFrom)
    return madeFrom.fingerprint !== template.fingerprint || !sameJson(madeFrom.containers, template.containers);
  return labelTells || !runsProbesOf(pod, template);
}

/**
 * A custom resource's template has no defaults filled in, and its controller adds labels of its own. So a pod's
 * template is taken for the present one, with the images, resources and probes in which the pod is known to differ.
 */
function templateAsRun(pod: PodRecord, madeFrom: Template | null, present: Template): Template {
  const containers = present.containers.map((wanted) => {
    const [running, former] = [pod.spec, madeFrom].map((spec) =>
      spec?.containers.find(({ name }) => name === wanted.name),
    );
    const probes = mapProbeTypes((type) =>
      running && !runsProbe(running.probes[type], wanted.probes[type], running.meshed)
        ? running.probes[type]
        : wanted.probes[type],
    );
    const resized = former && resourceDifferences(former.resources, wanted.resources).length > 0;
    const resources = resized ? former.resources : wanted.resources;
    return { ...wanted, image: former?.image ?? wanted.image, resources, probes };
  });
  return { ...present, containers };
}

function versionOf(pod: PodRecord, versions: WorkloadRecord[], workload: WorkloadRecord | null): Version {
  const madeFrom = templateOfPod(pod, versions);
  if (!workload || !adapterFor(workload.ref)?.custom) {
    return { template: madeFrom, outdated: workload !== null && isOutdated(pod, madeFrom, workload) };
  }
  const template = templateAsRun(pod, madeFrom, workload.template);
  return { template, outdated: !sameJson(template.containers, workload.template.containers) };
}

/** The pods of one version share these parts of their records, so what holds for the last is not worked out again. */
export function versionFinder(
  versions: WorkloadRecord[],
  workload: WorkloadRecord | null,
): (pod: PodRecord) => Version {
  let last: { pod: PodRecord; version: Version } | undefined;
  return (pod) => {
    if (last?.pod.spec !== pod.spec || last.pod.revision !== pod.revision || last.pod.owner !== pod.owner) {
      last = { pod, version: versionOf(pod, versions, workload) };
    }
    return last.version;
  };
}
