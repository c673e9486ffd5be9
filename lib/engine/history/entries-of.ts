import type { HistoryEntries } from '../../history/entries';
import { capitalise, truncate } from '../../model/text/format';
import { hasRevisions, revisionsOf } from '../../model/kubernetes/revisions';
import { templateDifferences } from '../../model/kubernetes/template-diff';
import type { Replica, Workload, WorkloadContainer } from '../../model/kubernetes/workload';
import { PROBE_TYPES } from '../../model/probe/probe';
import { endingOf, lifetimeOf } from '../../triage/symptoms/ending';
import { failuresOf } from '../../triage/symptoms/events';
import { oomKillOf } from '../../triage/symptoms/oom-kills';
import { lookAt } from '../../triage/symptoms/revision-health';
import { startSecondsOf } from '../../triage/symptoms/start-time';
import { setupOf } from './setup-of';

function failures(replica: Replica): HistoryEntries['failures'] {
  const starts = [replica.status?.startedAt, replica.status?.termination?.startedAt];
  return failuresOf(replica)
    .filter(({ signal }) => signal.result !== 'warning')
    .map(({ subjectUid, name, count, signal: { probe, kind, result }, firstAt, lastAt }) => ({
      podUid: subjectUid,
      event: name,
      total: count,
      probe,
      kind,
      since: firstAt,
      at: lastAt,
      startedAt: starts.find((startedAt) => startedAt && startedAt <= lastAt) ?? null,
      errored: result === 'errored',
    }));
}

function terminations(replica: Replica): HistoryEntries['terminations'] {
  const { pod, status, spec } = replica;
  const termination = status?.termination;
  if (!termination?.finishedAt || pod.phase === 'Succeeded') return [];
  if (spec.role === 'init' && termination.exitCode === 0) return [];
  const { finishedAt: at, exitCode } = termination;
  return [
    {
      podUid: pod.ref.uid,
      pod: pod.ref.name,
      at,
      lifetime: lifetimeOf(termination),
      exitCode,
      ending: endingOf(replica, termination),
      oomKill: oomKillOf(replica),
    },
  ];
}

function starts(replica: Replica): HistoryEntries['starts'] {
  const seconds = startSecondsOf(replica);
  const at = replica.status?.startedAt;
  return seconds === null || !at ? [] : [{ podUid: replica.pod.ref.uid, at, seconds }];
}

function setups({ pod, spec, status }: Replica, now: number): HistoryEntries['setups'] {
  const hasRun = status?.startedAt ?? status?.termination;
  const isProbed = PROBE_TYPES.some((type) => spec.probes[type]);
  return hasRun && isProbed ? [{ podUid: pod.ref.uid, since: pod.createdAt, at: now, setup: setupOf(spec) }] : [];
}

function rollouts({ versions }: Workload): HistoryEntries['rollouts'] {
  const numbered = versions
    .flatMap(({ sequence, ...version }) => (sequence === null ? [] : { ...version, sequence }))
    .sort((a, b) => a.sequence - b.sequence);
  return numbered.map(({ ref, sequence, createdAt, template }, index) => {
    const previous = numbered[index - 1];
    const changes = previous ? templateDifferences(previous.template, template).join('; ') : '';
    return {
      versionUid: ref.uid,
      sequence,
      at: createdAt,
      label: truncate(capitalise(changes) || `Revision ${sequence}`, 300),
    };
  });
}

/** Where a revision's health has changed: what was true until now, and what is true from now on. */
function revisions(workload: Workload, earlier: Workload | undefined, now: number): HistoryEntries['revisions'] {
  if (!hasRevisions(workload.ref)) return [];
  const revisionsBefore = earlier ? revisionsOf(earlier) : [];
  return revisionsOf(workload).flatMap((revision) => {
    const versionUid = revision.ref.uid;
    const former = revisionsBefore.find(({ ref }) => ref.uid === versionUid);
    const looks = [earlier && former ? lookAt(earlier, former, now) : null, lookAt(workload, revision, now)];
    if (looks[0]?.healthy === looks[1]?.healthy) return [];
    return looks
      .filter((look) => look !== null)
      .map((look) => ({
        versionUid,
        at: now,
        readySince: look.healthy ? look.readySince : null,
        healthyAt: look.healthy ? now : null,
        failedAt: look.healthy ? null : now,
      }));
  });
}

function sameItems<Item>(a: readonly Item[], b: readonly Item[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

/** What is worth remembering of a container as it is now, less what an earlier look at it gave. */
export function entriesOf(
  { replicas, workload, spec }: WorkloadContainer,
  earlier: WorkloadContainer | undefined,
  now: number,
): HistoryEntries {
  // Records are never edited, so one that is the same object says the same.
  const eventsBefore = new Map(earlier?.replicas.map(({ pod, events }) => [pod, events]));
  const isNew = ({ pod, events }: Replica): boolean => {
    const before = eventsBefore.get(pod);
    return !before || !sameItems(before, events);
  };
  // A pod that is shut down fails its readiness probe and ends, and neither is a failure.
  const staying = replicas.filter((replica) => !replica.pod.deleting && isNew(replica));
  return {
    failures: staying.flatMap(failures),
    terminations: staying.flatMap(terminations),
    starts: staying.flatMap(starts),
    setups: staying.flatMap((replica) => setups(replica, now)),
    rollouts: earlier && sameItems(earlier.workload.versions, workload.versions) ? [] : rollouts(workload),
    // They are the workload's, so one of its containers records them.
    revisions: spec.name === workload.podSpec.containers[0]?.name ? revisions(workload, earlier?.workload, now) : [],
  };
}
