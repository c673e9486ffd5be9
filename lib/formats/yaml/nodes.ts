import { indexOfName, type FieldPath, type JsonObject, type PathStep } from '../../model/collections/json';
import type { TextRange } from './lines';
import type { Quote } from './scalars';

/** Its span leaves out its anchor and its tag. */
interface BaseNode extends TextRange {
  /** Where the first alias of it is. */
  sharedAt: number | null;
}

export interface Scalar extends BaseNode {
  kind: 'scalar';
  value: unknown;
  /** Null for a block scalar. */
  quote: Quote | null;
}

export interface Alias extends BaseNode {
  kind: 'alias';
  value: unknown;
}

/** A key with its value, or an item of a list. In block style an item begins with its dash. */
export interface Member extends TextRange {
  node: Node;
}

export interface Pair extends Member {
  name: string;
  key: Node;
}

export interface Mapping extends BaseNode {
  kind: 'mapping';
  value: JsonObject;
  flow: boolean;
  members: Pair[];
  /** Where its last merge key is, and what its merge keys bring in. */
  merge: { at: number; values: Map<string, unknown> } | null;
}

export interface Sequence extends BaseNode {
  kind: 'sequence';
  value: unknown[];
  flow: boolean;
  members: Member[];
}

export type Collection = Mapping | Sequence;
export type Node = Scalar | Alias | Collection;

export function isCollection(node: Node | undefined): node is Collection {
  return node?.kind === 'mapping' || node?.kind === 'sequence';
}

/** The pair that gives the key its value: the last, unless a later merge key overrides it. */
export function pairOf({ members, merge }: Mapping, name: string): Pair | undefined {
  const pair = members.findLast((member) => member.name === name);
  return pair && merge?.values.has(name) && merge.at > pair.start ? undefined : pair;
}

export function* nodesIn(node: Node): Generator<Node> {
  yield node;
  if (isCollection(node)) for (const member of node.members) yield* nodesIn(member.node);
}

function memberOf(node: Node, step: PathStep | undefined): Member | undefined {
  if (node.kind === 'mapping') return typeof step === 'string' ? pairOf(node, step) : undefined;
  if (node.kind !== 'sequence' || step === undefined) return undefined;
  return node.members[typeof step === 'string' ? Number(step) : indexOfName(node.value, step.name)];
}

export function isBlockScalarAt(node: Node | undefined, [step, ...rest]: FieldPath): boolean {
  if (node && step !== undefined) return isBlockScalarAt(memberOf(node, step)?.node, rest);
  return node?.kind === 'scalar' && node.quote === null;
}

/** Of the field, or else of its nearest parent that is written out here. */
export function offsetOf(node: Node, [step, ...rest]: FieldPath, nearest = node.start): number {
  const member = memberOf(node, step);
  return member ? offsetOf(member.node, rest, member.start) : nearest;
}
