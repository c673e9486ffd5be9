import type { Splice } from '../format';
import { breakBefore, breakNear, columnOf, indentAt, lineEnd, lineStart } from './lines';
import { nodesIn, type Collection, type Member } from './nodes';
import type { NewMember, Layout, Printer } from './printer';
import { isSpread } from './style';

const SPACE = /\s*/y;
const COMMA_NEXT = /[ \t]*,/y;
const COMMENT_NEXT = /[ \t]*(?![ \t])(,?)[ \t]*#/y;
const COMMENT_LINE = /(?:\r\n?|\n)( *)#[^\r\n]*/y;

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

function insertion(at: number, text: string): Splice {
  return { start: at, end: at, text };
}

/** Puts members into one collection and takes them out. Taking out what was put in leaves the same bytes. */
export class MemberEditor {
  readonly #text: string;
  readonly #printer: Printer;
  readonly #members: readonly Member[];
  readonly #layout: Layout;

  constructor(text: string, printer: Printer, collection: Collection) {
    this.#text = text;
    this.#printer = printer;
    this.#members = collection.members;
    const flowLayout = isSpread(text, collection) ? 'spread' : 'inline';
    this.#layout = collection.flow ? flowLayout : 'block';
  }

  replace(member: Member, field: NewMember): Splice {
    return { start: member.start, end: member.end, text: this.#print([field], member) };
  }

  insertBefore(member: Member, fields: NewMember[]): Splice {
    return insertion(member.start, this.#print(fields, member) + this.#separator(member));
  }

  insertAfter(member: Member, fields: NewMember[]): Splice[] {
    const text = this.#text;
    const printed = this.#print(fields, member);
    if (this.#layout === 'block') {
      const end = this.#pastOwnComments(member);
      // A line break after it would become part of a block scalar that ends the file.
      const last = [...nodesIn(member.node)].at(-1);
      if (end === text.length && last?.kind === 'scalar' && last.quote === null)
        return [this.insertBefore(member, fields)];
      return [insertion(end, this.#newLine(member) + printed)];
    }
    const comment = this.#layout === 'spread' && matchAt(COMMENT_NEXT, text, member.end);
    if (!comment) return [insertion(member.end, this.#separator(member) + printed)];
    const line = insertion(lineEnd(text, member.end), this.#newLine(member) + printed + comment[1]);
    return comment[1] ? [line] : [insertion(member.end, ','), line];
  }

  /** Some member must be left. */
  remove(removed: ReadonlySet<Member>): Splice[] {
    const members = this.#members;
    return members.flatMap((first, index) => {
      const previous = members[index - 1];
      if (!removed.has(first) || (previous && removed.has(previous))) return [];
      const next = members.slice(index).find((member) => !removed.has(member));
      const run = members.slice(index, next && members.indexOf(next));
      return this.#layout === 'block' ? this.#removeLines(run) : this.#removeRun(run, previous, next);
    });
  }

  #removeLines(run: Member[]): Splice[] {
    const text = this.#text;
    const endsFile = lineEnd(text, run.at(-1)?.end ?? 0) === text.length;
    const lines = run.map(({ start, end }) => {
      const last = lineEnd(text, end);
      if (endsFile) return { start: this.#endOfLineBefore(start), end: last, text: '' };
      return { start: lineStart(text, start), end: last + breakNear(text, last).length, text: '' };
    });
    const start = run[0]?.start ?? 0;
    if (indentAt(text, start) !== null) return lines;
    // The first key of a list's item shares its line with the dash, so what follows moves up there.
    const end = lines.at(-1)?.end ?? start;
    return [{ start, end: end + (matchAt(SPACE, text, end)?.[0].length ?? 0), text: '' }];
  }

  #removeRun(run: Member[], previous: Member | undefined, next: Member | undefined): Splice[] {
    const text = this.#text;
    const [start, end] = [run[0]?.start ?? 0, run.at(-1)?.end ?? 0];
    if (!previous) return [{ start, end: next?.start ?? end, text: '' }];
    if (!text.slice(previous.end, start).includes('#')) return [{ start: previous.end, end, text: '' }];
    const ownComma = matchAt(COMMA_NEXT, text, end)?.[0] ?? '';
    const endsLine = text.slice(end + ownComma.length, lineEnd(text, end)).trim() === '';
    const from = endsLine && indentAt(text, start) !== null ? this.#endOfLineBefore(start) : start;
    const own = { start: from, end: end + ownComma.length, text: '' };
    const earlierComma = !ownComma && matchAt(COMMA_NEXT, text, previous.end);
    return earlierComma ? [{ start: previous.end, end: previous.end + earlierComma[0].length, text: '' }, own] : [own];
  }

  #endOfLineBefore(offset: number): number {
    const start = lineStart(this.#text, offset);
    return start - breakBefore(this.#text, start).length;
  }

  /** Comments that are indented under a member are its own. */
  #pastOwnComments({ start, end }: Member): number {
    const column = columnOf(this.#text, start);
    let at = lineEnd(this.#text, end);
    for (;;) {
      const [line = '', indent = ''] = matchAt(COMMENT_LINE, this.#text, at) ?? [];
      if (indent.length <= column) return at;
      at += line.length;
    }
  }

  #newLine({ start, end }: Member): string {
    return breakNear(this.#text, end) + (indentAt(this.#text, start) ?? ' '.repeat(columnOf(this.#text, start)));
  }

  #separator(beside: Member): string {
    if (this.#layout === 'inline') return this.#printer.comma;
    return (this.#layout === 'spread' ? ',' : '') + this.#newLine(beside);
  }

  #print(fields: NewMember[], beside: Member): string {
    const newLine = this.#layout === 'inline' ? '' : this.#newLine(beside);
    return fields.map((field) => this.#printer.member(field, this.#layout).join(newLine)).join(this.#separator(beside));
  }
}
