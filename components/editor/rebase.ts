import { handlerOf, handlerTypeOf, withHandler, type Probe } from '@/lib/model/probe';
import { applyEdit, editBetween } from '@/lib/model/probe-edit';

/** My edit of `base`, made to their version instead. Where we changed the same thing, mine stands. */
export function rebase(base: Probe | null, mine: Probe, theirs: Probe | null): Probe {
  if (!theirs) return mine;
  const edit = editBetween(base, mine) ?? {};
  const merged = applyEdit(theirs, edit) ?? mine;
  const handler = handlerTypeOf(mine);
  // Field by field, two different handlers would merge into a probe that has both.
  if (!handler || !edit[handler] || handler === handlerTypeOf(theirs)) return merged;
  return withHandler(merged, handlerOf(mine));
}
