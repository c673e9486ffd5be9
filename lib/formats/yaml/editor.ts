import { isJsonObject, sameJson, valueAt, type JsonObject } from '../../model/collections/json';
import { HANDLER_TYPES, PROBE_TYPES, probeKey } from '../../model/probe/probe';
import type { Splice } from '../format';
import { MemberEditor } from './members';
import { nodesIn, pairOf, type Mapping, type Member, type Node, type Pair, type Sequence } from './nodes';
import { Printer, type NewMember } from './printer';
import { styleOf } from './style';

/** An anchor, an alias or a merge key, through which an edit could change other values too. */
export type SharedValue = { by: 'anchor'; at: number; usedAt: number } | { by: 'alias' | 'merge'; at: number };

export interface EditPlan {
  splices: Splice[];
  /** Those that the edit touches. Only reading the result shows whether they matter. */
  sharedValues: SharedValue[];
}

const PROBE_KEYS: readonly string[] = PROBE_TYPES.map(probeKey);

function isOneOf(names: readonly string[], name: string | null): boolean {
  return name !== null && names.includes(name);
}

/** A probe goes beside the others, or else where it stays clear of `env`, which a diff should not show. */
function neighbourFor(name: string | null, kept: Pair[]): Pair | undefined {
  const wanted = isOneOf(PROBE_KEYS, name) ? [PROBE_KEYS, ['ports'], ['image']] : [];
  return wanted.map((names) => kept.findLast((pair) => names.includes(pair.name))).find(Boolean);
}

function modelFor(mapping: Mapping, name: string): Node | undefined {
  const family = [PROBE_KEYS, HANDLER_TYPES].find((names) => isOneOf(names, name)) ?? [];
  const relatives = mapping.members.filter((pair) => isOneOf(family, pair.name));
  // A startup probe is usually made from the liveness probe.
  return (relatives.find((pair) => pair.name === probeKey('liveness')) ?? relatives[0])?.node;
}

class Editor {
  readonly plan: EditPlan = { splices: [], sharedValues: [] };
  readonly #text: string;
  readonly #printer: Printer;

  constructor(text: string, root: Node) {
    this.#text = text;
    this.#printer = new Printer(text, styleOf(text, root));
  }

  /** False if the node cannot be changed from within, and must be written anew. */
  change(node: Node, after: unknown, inFlow: boolean): boolean {
    if (sameJson(node.value, after)) return true;
    this.#noteAnchor(node);
    if (node.kind === 'alias') {
      // The edit may still come about through its anchor.
      this.plan.sharedValues.push({ by: 'alias', at: node.start });
      return true;
    }
    if (node.kind === 'scalar') {
      if (typeof after === 'object' || node.start === node.end) return false;
      // Lines that fill an empty string are easier to read as a block scalar.
      if (node.value === '' && !inFlow && String(after).endsWith('\n')) return false;
      const text =
        node.quote === null ? this.#printer.literalBody(after, node) : this.#printer.scalar(after, node, inFlow);
      if (text !== null) this.plan.splices.push({ start: node.start, end: node.end, text });
      return text !== null;
    }
    if (node.members.length === 0 || Object.keys(after ?? {}).length === 0) return false;
    if (node.kind === 'mapping' && isJsonObject(after)) this.#changeMapping(node, after);
    else if (node.kind === 'sequence' && Array.isArray(after)) this.#changeSequence(node, after);
    else return false;
    return true;
  }

  #noteAnchor({ start, sharedAt }: Node): void {
    if (sharedAt !== null) this.plan.sharedValues.push({ by: 'anchor', at: start, usedAt: sharedAt });
  }

  #noteAnchorsIn({ node }: Member): void {
    for (const inner of nodesIn(node)) this.#noteAnchor(inner);
  }

  #replace(members: MemberEditor, member: Member, field: NewMember): void {
    this.#noteAnchorsIn(member);
    this.plan.splices.push(members.replace(member, field));
  }

  #remove(members: MemberEditor, removed: Member[]): void {
    for (const member of removed) this.#noteAnchorsIn(member);
    this.plan.splices.push(...members.remove(new Set(removed)));
  }

  #changeMapping(mapping: Mapping, after: JsonObject): void {
    const members = new MemberEditor(this.#text, this.#printer, mapping);
    const { merge, flow } = mapping;
    const added: NewMember[] = [];
    const removed: Pair[] = [];
    for (const name of new Set([...Object.keys(mapping.value), ...Object.keys(after)])) {
      const [before, value] = [valueAt(mapping.value, [name]), valueAt(after, [name])];
      if (before === value || (before !== undefined && value !== undefined && sameJson(before, value))) continue;
      const pair = pairOf(mapping, name);
      const inherited = merge?.values.get(name);
      if (merge && value === undefined && inherited !== undefined)
        this.plan.sharedValues.push({ by: 'merge', at: merge.at });
      if (value === undefined || (inherited !== undefined && sameJson(inherited, value)))
        removed.push(...mapping.members.filter((member) => member.name === name));
      else if (!pair) added.push({ name, value, like: modelFor(mapping, name) });
      else if (!this.change(pair.node, value, flow)) this.#replace(members, pair, { name, value, like: pair.node });
    }

    // One handler takes the very place of another.
    const mayPrecedeMerge = (pair: Pair): boolean => merge !== null && pair.start < merge.at;
    const swapped = merge ? 0 : Math.min(added.length, removed.length);
    const outgoing = removed.splice(0, swapped);
    for (const [index, field] of added.splice(0, swapped).entries())
      this.#replace(members, outgoing[index] as Pair, field);
    this.#remove(members, removed);

    const kept = mapping.members.filter((pair) => !removed.includes(pair) && !mayPrecedeMerge(pair));
    const neighbour = neighbourFor(added[0]?.name ?? null, kept) ?? kept.at(-1);
    if (neighbour && added.length > 0) this.plan.splices.push(...members.insertAfter(neighbour, added));
  }

  #changeSequence(sequence: Sequence, after: unknown[]): void {
    const members = new MemberEditor(this.#text, this.#printer, sequence);
    const { value: before, flow } = sequence;
    const shorter = Math.min(before.length, after.length);
    let tail = 0;
    while (tail < shorter && sameJson(before.at(-1 - tail), after.at(-1 - tail))) tail++;
    const paired = shorter - tail;
    for (const [index, member] of sequence.members.slice(0, paired).entries()) {
      const value = after[index];
      if (!this.change(member.node, value, flow))
        this.#replace(members, member, { name: null, value, like: member.node });
    }
    this.#remove(members, sequence.members.slice(paired, before.length - tail));

    const neighbour = sequence.members[Math.max(0, paired - 1)];
    const added = after
      .slice(paired, after.length - tail)
      .map((value) => ({ name: null, value, like: neighbour?.node }));
    if (!neighbour || added.length === 0) return;
    this.plan.splices.push(
      ...(paired === 0 ? [members.insertBefore(neighbour, added)] : members.insertAfter(neighbour, added)),
    );
  }
}

/** The splices that would make an object read as `after`, if nothing in it were shared. */
export function planEdit(text: string, object: Node, after: unknown): EditPlan {
  const editor = new Editor(text, object);
  editor.change(object, after, false);
  return editor.plan;
}
