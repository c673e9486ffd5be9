import { isReplicaSet } from '../../inventory/ownership';
import type { WorkloadRecord } from '../../model/kubernetes/records';
import { revisionsOf } from '../../model/kubernetes/revisions';
import { timingOf, type Timing } from '../../model/probe/probe';
import { escapeRegExp } from '../../sources/metrics/promql';
import type { ContainerProbe } from './latency-history';
import { hasSample, runsSample } from './samples';

/** What the API server adds to a `generateName`. */
const RANDOM_SUFFIX = '[bcdfghjklmnpqrstvwxz2456789]{5}';
const SUFFIXES: Partial<Record<string, string>> = { StatefulSet: '[0-9]+', DaemonSet: RANDOM_SUFFIX };
const MAX_REPLICA_SETS = 10;
/** Pods of the revision before are taken to be gone this long after a rollout began. */
const ROLLOUT_MS = 3_600_000;

/** From `since` on, every pod with such a name ran the present image and handler. */
export interface EarlierPods {
  pattern: string;
  since: number;
  timing: Timing;
}

function timingsIn(versions: WorkloadRecord[], { container, probe }: ContainerProbe): Timing[] {
  const specs = versions.flatMap(({ template }) => template.containers);
  return specs.flatMap(({ name, probes }) => (name === container.spec.name && timingOf(probes[probe])) || []);
}

/** A pod's name tells its ReplicaSet. */
function byReplicaSet(subject: ContainerProbe): EarlierPods[] {
  const { container, probe } = subject;
  return container.workload.versions
    .filter(({ ref, template }) => isReplicaSet(ref) && hasSample(template, container.spec, probe))
    .sort((a, b) => b.createdAt - a.createdAt)
    .slice(0, MAX_REPLICA_SETS)
    .flatMap((version) => {
      const pattern = `${escapeRegExp(version.ref.name)}-${RANDOM_SUFFIX}`;
      return timingsIn([version], subject).map((timing) => ({ pattern, since: version.createdAt, timing }));
    });
}

/** A pod's name does not tell its ControllerRevision, so only the time since the last other sample will do. */
function byTime(subject: ContainerProbe, suffix: string): EarlierPods[] {
  const { container, probe } = subject;
  const { workload, spec, replicas } = container;
  const revisions = revisionsOf(workload);
  const other = revisions.findIndex(({ template }) => !hasSample(template, spec, probe));
  const same = other < 0 ? revisions : revisions.slice(0, other);
  const first = same.at(-1);
  const [timing] = timingsIn(same, subject).sort((a, b) => b.timeoutSeconds - a.timeoutSeconds);
  if (!first || !timing) return [];
  // A rollback gives an old revision a new number, and leaves no record of when.
  const wasRolledBack = revisions.slice(same.length).some(({ createdAt }) => createdAt > first.createdAt);
  const isRolledOut =
    workload.record?.rollout.mode !== 'on-delete' && replicas.every((each) => runsSample(container, each, probe));
  if (first.sequence > 1 && (wasRolledBack || !isRolledOut)) return [];
  const since = first.createdAt + (first.sequence > 1 ? ROLLOUT_MS : 0);
  return [{ pattern: `${escapeRegExp(workload.ref.name)}-${suffix}`, since, timing }];
}

/** The pods that may be gone by now, and can still be tied to a probe's present sample. */
export function earlierPodsOf(subject: ContainerProbe): EarlierPods[] {
  const suffix = SUFFIXES[subject.container.workload.ref.kind];
  return suffix ? byTime(subject, suffix) : byReplicaSet(subject);
}
