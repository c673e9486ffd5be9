import { isJsonObject, type JsonObject } from '../../model/collections/json';
import type { Splice } from '../format';
import { endOfLineAfter, indentAt, indentUnit, lineStart, newlineAt, skip, skipBack, startsItsLine } from './layout';
import { attributeLines, blockLines, Code, printKey, valueLines, type NewBlock } from './print';
import {
  attributeOf,
  type Attribute,
  type Block,
  type ObjectValue,
  type HclRange,
  type Tuple,
  type Value,
} from './tree';

export type Holder = Block | ObjectValue;

/** All that happens directly inside one block or object. Changes to its inner ones are made apart, and never clash. */
export interface Changes {
  /** Attributes or keys to set or add. One that is undefined is removed. */
  set?: JsonObject;
  addBlocks?: NewBlock[];
  /** One may begin above its own start, to take its comments along. */
  removeBlocks?: Block[];
}

function insert(at: number, text: string): Splice {
  return { start: at, end: at, text };
}

function oneLine(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(oneLine).join(', ')}]`;
  if (!isJsonObject(value) || value instanceof Code) return valueLines(value).join('');
  const pairs = oneLinePairs(value);
  return pairs ? `{ ${pairs} }` : '{}';
}

function oneLinePairs(object: JsonObject): string {
  const defined = Object.entries(object).filter(([, value]) => value !== undefined);
  return defined.map(([name, value]) => `${printKey(name)} = ${oneLine(value)}`).join(', ');
}

/** Puts another value in the place of one. */
export function replaceValue(text: string, old: Value, value: unknown): Splice {
  const { start, end } = old;
  if (endOfLineAfter(text, end) === null) return { start, end, text: oneLine(value) };
  const lines = valueLines(value, indentUnit(text, old));
  return { start, end, text: lines.join(newlineAt(text, start) + indentAt(text, start)) };
}

/** A member that has its lines to itself goes with them, and with a comment at their end. */
function removal(text: string, member: HclRange): Splice {
  const end = endOfLineAfter(text, member.end);
  if (end === null || !startsItsLine(text, member.start)) {
    return { start: member.start, end: skip(text, member.end, /[ \t]*,?[ \t]*/y), text: '' };
  }
  return { start: lineStart(text, member.start), end: skip(text, end, /\r?\n/y), text: '' };
}

/** Joins neighbours, and takes along a blank line that would be left doubled, or against a brace. */
function removals(text: string, members: HclRange[]): Splice[] {
  const joined: Splice[] = [];
  for (const splice of members.map((member) => removal(text, member))) {
    const last = joined.at(-1);
    if (last && /^(\r?\n)?$/.test(text.slice(last.end, splice.start))) last.end = splice.end;
    else joined.push(splice);
  }
  return joined.map((splice) => {
    if (text[splice.start - 1] !== '\n' || text[splice.end - 1] !== '\n') return splice;
    const above = text.slice(lineStart(text, splice.start - 1), splice.start);
    const pastBlank = skip(text, splice.end, /\r?\n/y);
    const isLast = skip(text, splice.end, /[ \t]*\}/y) > splice.end;
    if (!above.trim() && (isLast || pastBlank > splice.end)) return { ...splice, start: splice.start - above.length };
    return above.trimEnd().endsWith('{') ? { ...splice, end: pastBlank } : splice;
  });
}

/** Takes items out of a tuple, or adds some at its end. */
export function changeItems(
  text: string,
  tuple: Tuple,
  { remove, add }: { remove: Value[]; add: unknown[] },
): Splice[] {
  const last = tuple.items.at(-1);
  if (add.length === 0) {
    const kept = tuple.items.findLast((item) => !remove.includes(item));
    const onOneLine = kept && last && !text.slice(kept.end, last.end).includes('\n');
    if (!onOneLine) return removals(text, remove);
    const earlier = remove.filter((item) => item.start < kept.start);
    return [...removals(text, earlier), { start: kept.end, end: last.end, text: '' }];
  }
  if (!last) return [replaceValue(text, tuple, add)];
  const end = endOfLineAfter(text, last.end);
  if (end === null || !startsItsLine(text, last.start)) return [insert(last.end, `, ${add.map(oneLine).join(', ')}`)];
  const newLine = newlineAt(text, end) + indentAt(text, last.start);
  const items = add.map((item) => `${newLine}${valueLines(item, indentUnit(text, tuple, last)).join(newLine)},`);
  const next = skip(text, last.end, /(?:\s|\/\*[^]*?\*\/|(?:#|\/\/).*)*/y);
  if (text[next] === ',' && next > end) return [insert(next + 1, items.join(''))];
  return [insert(last.end, text[next] === ',' ? '' : ','), insert(end, items.join(''))];
}

/** How wide a key must be for its `=` to stand under that of the attribute above. */
function keyWidth(text: string, above: Attribute | undefined): number {
  if (!above || text.slice(above.start, above.end).includes('\n')) return 0;
  return text.slice(above.start, above.value.start).lastIndexOf('=') - 1;
}

function additions(text: string, holder: Holder, members: HclRange[], kept: HclRange[], changes: Changes): Splice[] {
  const { set = {}, addBlocks = [] } = changes;
  if (Object.keys(set).length + addBlocks.length === 0) return [];
  const open = (holder.kind === 'block' ? holder.open : holder.start) + 1;
  const close = holder.end - 1;
  const afterOpen = endOfLineAfter(text, open);
  const lastAttribute = holder.attributes.findLast((attribute) => kept.includes(attribute));
  if (holder.kind === 'object' && members.length > 0 && (afterOpen === null || !startsItsLine(text, close))) {
    // A heredoc's last word must have its line to itself.
    if (lastAttribute && !text.startsWith('<<', lastAttribute.value.start)) {
      return [insert(lastAttribute.end, `, ${oneLinePairs(set)}`)];
    }
    return [insert(open, ` ${oneLinePairs(set)}${lastAttribute ? ',' : ''}`)];
  }

  const [newline, outer] = [newlineAt(text, open), indentAt(text, holder.start)];
  const unit = indentUnit(text, holder, members[0]);
  const print = (lines: string[]): string => lines.map((line) => newline + (line && outer + unit + line)).join('');
  const attributes = attributeLines(set, unit, keyWidth(text, lastAttribute));
  const blocks = addBlocks.flatMap((block) => ['', ...blockLines(block, unit)]);
  const [newAttributes, newBlocks] = [print(attributes), print(blocks.slice(kept.length + attributes.length ? 0 : 1))];
  if (afterOpen !== null) {
    const after = (member: HclRange | undefined): number =>
      member ? (endOfLineAfter(text, member.end) ?? member.end) : afterOpen;
    return [insert(after(lastAttribute), newAttributes), insert(after(kept.at(-1)), newBlocks)];
  }

  // A block on one line may hold one attribute and no more, so it is opened up.
  const [only] = members;
  const ending = newAttributes + newBlocks + newline + outer;
  if (only && kept.length === 0)
    return [{ start: skipBack(text, only.start), end: only.start, text: '' }, insert(close, ending)];
  const closing = { start: skipBack(text, close), end: close, text: ending };
  return only ? [{ start: open, end: skip(text, open, /[ \t]*/y), text: newline + outer + unit }, closing] : [closing];
}

/** The least that makes these changes, in the indentation and line ends that are there. */
export function changeMembers(text: string, holder: Holder, changes: Changes): Splice[] {
  const asRemoved = (block: Block): Block => changes.removeBlocks?.find(({ end }) => end === block.end) ?? block;
  const members = [...holder.attributes, ...(holder.kind === 'block' ? holder.blocks.map(asRemoved) : [])];
  members.sort((a, b) => a.start - b.start);
  const removed = new Set<HclRange>(changes.removeBlocks);
  const replaced: Splice[] = [];
  const added: [string, unknown][] = [];
  for (const [name, value] of Object.entries(changes.set ?? {})) {
    const old = attributeOf(holder, name);
    if (value === undefined) holder.attributes.filter((one) => one.name === name).forEach((one) => removed.add(one));
    else if (old) replaced.push(replaceValue(text, old.value, value));
    else added.push([name, value]);
  }
  const kept = members.filter((member) => !removed.has(member));
  const gone = members.filter((member) => removed.has(member));
  return [
    ...replaced,
    ...removals(text, gone),
    ...additions(text, holder, members, kept, { set: Object.fromEntries(added), addBlocks: changes.addBlocks }),
  ].filter((splice) => splice.text !== text.slice(splice.start, splice.end));
}
