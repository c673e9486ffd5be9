import type { JsonObject } from '../../model/collections/json';
import { applySplices } from '../format';
import { endOfLineAfter, indentAt, lineStart, startsItsLine } from './layout';
import type { NewBlock } from './print';
import { changeMembers } from './splices';
import type { Block } from './tree';

/** Not the last line of a longer comment, which may begin like one of its own. */
const WHOLE_COMMENT = /^(?:(?:#|\/\/)(?!.*\*\/).*|\/\*(?:(?!\*\/).)*\*\/)$/;

function startOfCommentsAbove(text: string, start: number): number {
  let top = start;
  while (startsItsLine(text, top) && lineStart(text, top) > 0) {
    const end = lineStart(text, top) - 1;
    const above = lineStart(text, end);
    if (!WHOLE_COMMENT.test(text.slice(above, end).trim())) break;
    top = above + indentAt(text, above).length;
  }
  return top;
}

/** What to remove and what to add, to move a block with the comments in it, above it and after it, and to `set` these. */
export function moveBlock(text: string, block: Block, set: JsonObject): { removed: Block; added: NewBlock } {
  const start = startOfCommentsAbove(text, block.start);
  const end = (startsItsLine(text, block.start) && endOfLineAfter(text, block.end)) || block.end;
  const edited = applySplices(text, changeMembers(text, block, { set }));
  const indent = indentAt(text, block.start);
  const written = edited
    .slice(start, end + edited.length - text.length)
    .split(/\r?\n/)
    .map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
  return { removed: { ...block, start }, added: { type: block.type, written } };
}
