import type { StoredBatch } from '../../history/batch-store';
import type { Access } from '../../model/api/container';
import { ProbedeckError } from '../../model/api/errors';
import type { Actor } from '../../model/api/people';
import type { Writer } from '../../sources/source';
import { mapFew } from './failures';

// To stop, resume or undo a batch sends nothing itself, so the API server never gets to refuse it.

export type BatchCommand = 'stop' | 'resume' | 'undo';

/** Whoever sends a batch may stop it, and so may anyone who can patch a workload of it. The rest takes them all. */
export async function batchAccess(
  actor: Actor,
  writer: Writer,
  batch: StoredBatch,
  verb: BatchCommand,
): Promise<Access> {
  if (!actor.identity || (verb === 'stop' && batch.identity?.name === actor.name)) return { allowed: true };
  const answers = await mapFew(batch.items, ({ target }) => writer.access(target));
  const decisive = answers.find(({ allowed }) => allowed === (verb === 'stop'));
  return decisive ?? answers[0] ?? { allowed: true };
}

export function requireAccess(access: Access): void {
  if (!access.allowed) throw new ProbedeckError('forbidden', access.reason);
}
