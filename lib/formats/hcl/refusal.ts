import { ProbedeckError } from '../../model/api/errors';
import type { HclRange } from './tree';

/** An edit that cannot be made in place. The reason is a sentence or two, and never quotes a value. */
export class UnsupportedEdit extends Error {}

export function expressionNotEditable({ line }: Pick<HclRange, 'line'>): UnsupportedEdit {
  return new UnsupportedEdit(
    `The value on line ${line} is an expression, which Probedeck does not overwrite. Change what it refers to, or edit the file by hand.`,
  );
}

/** Turns an UnsupportedEdit into the error that a user sees, with the edit as a snippet to apply by hand. */
export function orSnippet<Result>(edit: () => Result, snippet: () => string): Result {
  try {
    return edit();
  } catch (error) {
    if (error instanceof UnsupportedEdit) throw new ProbedeckError('locked', error.message, { snippet: snippet() });
    throw error;
  }
}
