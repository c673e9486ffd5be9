import type { StoredBatch } from '../../history/batch-store';
import type { Access } from '../../model/container';
import { ProbedeckError } from '../../model/errors';
import type { Actor } from '../../model/people';
import type { Writer } from '../../sources/source';
import { mapFew } from './attempts';

/**
 * To stop, resume or undo a batch sends nothing itself, so the API server never gets to refuse it.
 * Someone who signed in must be able to patch `every` workload of it, or `some`.
 */
export async function requireRightToSteer(
  { identity }: Actor,
  writer: Writer,
  { items }: StoredBatch,
  howMany: 'every' | 'some',
): Promise<void> {
  if (!identity) return;
  const answers: Access[] = await mapFew(items, ({ target }) => writer.access(target));
  const refusal = answers.find((access) => !access.allowed);
  if (refusal && !answers[howMany](({ allowed }) => allowed)) throw new ProbedeckError('forbidden', refusal.reason);
}
