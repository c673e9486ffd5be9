import type { ChangeStore } from '../../history/change-store';
import { ACTION_WORDS } from '../../model/api/action-words';
import { isContainerStep, type StoredChange } from '../../history/stored-change';
import type { Risk, Unblock } from '../../model/api/change';
import type { Access } from '../../model/api/container';
import { messageOf, ProbedeckError } from '../../model/api/errors';
import { isoTime } from '../../model/text/format';
import type { Actor } from '../../model/api/people';
import type { Rollout } from '../../model/kubernetes/records';
import type { UnblockRequest } from '../../model/api/requests';
import type { Replica } from '../../model/kubernetes/workload';
import type { PatchOperation } from '../../owners/field-patch';
import type { UserClient, Source, Writer } from '../../sources/source';
import type { ContainerLookup } from '../lookup';
import { saveLogs } from '../sending/save-logs';
import { stallOf } from './stall';

interface Tools {
  source: Source;
  client: UserClient;
  writer: Writer;
  store: ChangeStore;
  lookup: ContainerLookup;
  contextRisks: Risk[];
}

/** Worked out again, since the stored one may be a moment old. */
function presentStep(
  { source, lookup }: Tools,
  change: StoredChange,
): { unblock: Unblock; rollout: Rollout; replica?: Replica } {
  const { state, problem } = source.status();
  if (state !== 'live') throw new ProbedeckError('unreachable', problem ?? 'Still connecting. Try again.');
  for (const { action, workload, container: name } of change.state === 'stalled'
    ? change.steps.filter(isContainerStep)
    : []) {
    const container = lookup.byName(workload, name)?.container;
    const rollout = container?.workload.ref.uid === workload.uid ? container.workload.record?.rollout : undefined;
    const stall = container && rollout && stallOf(rollout, container.replicas, ACTION_WORDS[action]);
    if (stall?.unblock && rollout) return { unblock: stall.unblock, replica: stall.replica, rollout };
  }
  throw new ProbedeckError('conflict', 'This change is not stalled, or Probedeck cannot unblock it.');
}

function release({ action }: Unblock, { partition }: Rollout): PatchOperation[] {
  const [path, from, to] =
    action === 'resume'
      ? ['/spec/paused', true, false]
      : ['/spec/updateStrategy/rollingUpdate/partition', partition, 0];
  return [
    { op: 'test', path, value: from },
    { op: 'add', path, value: to },
  ];
}

export async function unblockAccess(tools: Tools, change: StoredChange): Promise<Access> {
  const { replica } = presentStep(tools, change);
  return replica ? tools.writer.mayRemove(replica.pod) : tools.writer.access(change.steps[0].target);
}

/** Takes the step that frees a stalled change, and records who took it. */
export async function unblockChange(
  tools: Tools,
  actor: Actor,
  change: StoredChange,
  request: UnblockRequest,
): Promise<void> {
  const { source, writer, store } = tools;
  const { unblock, rollout, replica } = presentStep(tools, change);
  const { key, label, consequence } = unblock;
  if (request.key !== undefined && request.key !== key) {
    throw new ProbedeckError('conflict', `A different step now unblocks this change: ${label}.`);
  }
  if (!request.confirm) {
    const risks = [...tools.contextRisks, { code: 'unblock', message: consequence } as const];
    throw new ProbedeckError('confirmation-required', `${label}? ${consequence} Send confirm: true to continue.`, {
      risks,
    });
  }

  const [{ target }] = change.steps;
  store.requireRoom();
  if (replica) {
    await saveLogs(tools, change.id, [replica]);
    await writer.remove(replica.pod);
  } else {
    const guard: PatchOperation = { op: 'test', path: '/metadata/uid', value: target.uid };
    await writer.patch(target, [guard, ...release(unblock, rollout)], { dryRun: false });
  }
  const taken = { at: isoTime(source.now()), actor: actor.name, label };
  try {
    store.update(change.id, (latest) => ({ ...latest, unblock: null, unblocked: [...latest.unblocked, taken] }));
  } catch (cause) {
    throw new ProbedeckError('storage', `The step was taken, but that could not be recorded. ${messageOf(cause)}`, {
      cause,
    });
  }
  // The step is taken and recorded whether or not its Event may be written.
  await writer
    .announce(
      target,
      ACTION_WORDS[change.steps[0].action].events.unblocked,
      `${label}, by ${actor.name} with Probedeck (change ${change.id})`,
    )
    .catch(() => {});
}
