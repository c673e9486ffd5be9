import type { Node } from 'web-tree-sitter';
import { expressionAsText } from '../../model/health-check/expression';
import type { FileProblem } from '../format';
import { loadParser } from './grammar';
import { heredocText, unquote } from './strings';
import { type Attribute, type Block, type Body, type HclRange, type Value } from './tree';

const MAX_CHARACTERS = 2_000_000;
export const TOO_LONG = `it is longer than the ${MAX_CHARACTERS.toLocaleString('en')} characters that an HCL file may have`;
const MAX_DEPTH = 64;
const WRAPPERS = new Set(['expression', 'literal_value', 'collection_value', 'template_expr']);
const WHOLE_WITH_EXPONENT = /(?<![\w.])\d{1,40}[eE][-+]?\d{1,4}(?![\w.])/g;

export type Parsed = { body: Body; problem?: never } | { body?: never; problem: FileProblem };

class HclError extends Error {
  readonly line: number;

  constructor(node: Node, reason: string) {
    super(reason);
    this.line = spanOf(node).line;
  }
}

function spanOf(node: Node): HclRange {
  return { start: node.startIndex, end: node.endIndex, line: node.startPosition.row + 1 };
}

function partsOf(node: Node): Node[] {
  return node.children.filter((child) => child.type !== 'comment');
}

function checkDepth(node: Node, depth: number): void {
  if (depth > MAX_DEPTH) throw new HclError(node, `it is nested more than ${MAX_DEPTH} levels deep`);
}

/** The grammar wraps a value in a chain of nodes that each have one child. */
function unwrap(node: Node): Node {
  return WRAPPERS.has(node.type) && node.childCount === 1 ? unwrap(node.firstChild as Node) : node;
}

/** That is how a copy of one is printed, and it must read as the original does. */
function heredocInParentheses(node: Node): Node | undefined {
  const inner = node.childCount === 3 && node.firstChild?.type === '(' ? unwrap(node.child(1) as Node) : undefined;
  return inner?.type === 'heredoc_template' ? inner : undefined;
}

function readValue(wrapped: Node, depth: number): Value {
  checkDepth(wrapped, depth);
  const node = unwrap(wrapped);
  const span = spanOf(node);
  const partsOfType = (type: string): Node[] => node.children.filter((part) => part.type === type);
  if (node.type === 'tuple') {
    return { ...span, kind: 'tuple', items: partsOfType('expression').map((item) => readValue(item, depth + 1)) };
  }
  if (node.type === 'object') {
    const attributes = partsOfType('object_elem').map((member) => readAttribute(member, depth + 1));
    return { ...span, kind: 'object', attributes };
  }
  const written = (heredocInParentheses(node) ?? node).text;
  const isPlain = (): boolean => !node.children.some(({ type }) => /^template_(interpolation|directive)$/.test(type));
  if (node.type === 'string_lit') return { ...span, kind: 'literal', value: unquote(written) };
  if (node.type === 'heredoc_template' && isPlain()) return { ...span, kind: 'literal', value: heredocText(written) };
  if (/^-?\d+(\.\d+)?([eE][-+]?\d+)?$/.test(written)) return { ...span, kind: 'literal', value: Number(written) };
  if (node.type === 'bool_lit') return { ...span, kind: 'literal', value: written === 'true' };
  if (node.type === 'null_lit') return { ...span, kind: 'literal', value: null };
  return { ...span, kind: 'expression', written };
}

function readName(wrapped: Node): string {
  const { type, text } = unwrap(wrapped);
  if (type === 'string_lit') return unquote(text);
  return /^(identifier|variable_expr|(numeric|bool|null)_lit)$/.test(type) ? text : expressionAsText(text);
}

function readAttribute(node: Node, depth: number): Attribute {
  const [name, , written] = partsOf(node) as [Node, Node, Node];
  const value = readValue(written, depth);
  return { ...spanOf(node), end: value.end, name: readName(name), value };
}

function readBlock(node: Node, depth: number): Block {
  checkDepth(node, depth);
  const parts = partsOf(node);
  const brace = parts.findIndex(({ type }) => type === 'block_start');
  const [type = '', ...labels] = parts.slice(0, brace).map(readName);
  const open = parts[brace]?.startIndex ?? node.startIndex;
  return { ...spanOf(node), kind: 'block', type, labels, open, ...readBody(node, depth + 1) };
}

/** The grammar lets two things pass that HCL refuses: an attribute set twice, and two items on one line. */
function readBody(parent: Node, depth: number): Body {
  const body: Body = { attributes: [], blocks: [] };
  const names = new Set<string>();
  let lastRow = -1;
  for (const node of parent.children.filter(({ type }) => type === 'body').flatMap(partsOf)) {
    if (node.startPosition.row === lastRow)
      throw new HclError(node, 'each attribute and block needs a line of its own');
    lastRow = node.endPosition.row;
    if (node.type === 'block') {
      body.blocks.push(readBlock(node, depth));
      continue;
    }
    const attribute = readAttribute(node, depth);
    if (names.has(attribute.name)) throw new HclError(node, 'an attribute is set twice in one block');
    names.add(attribute.name);
    body.attributes.push(attribute);
  }
  return body;
}

function firstError(root: Node): Node {
  let node = root;
  for (let inner: Node | undefined = root; inner; inner = node.children.find((child) => child.hasError)) node = inner;
  // An error that is the whole file lists what was read, and ends with what could not be.
  return node === root ? (root.lastChild ?? root) : node;
}

/** The grammar lets a string run on to the next quote, and so sees the fault far below, if at all. */
function firstUnclosedString(root: Node): Node | undefined {
  return root.descendantsOfType('quoted_template_start').find(({ nextSibling: next, startPosition }) => {
    return next?.type === 'template_literal' && next.endPosition.row > startPosition.row;
  });
}

function readFile(root: Node): Body {
  const error = root.hasError ? firstError(root) : undefined;
  const unclosed = firstUnclosedString(root);
  if (unclosed && unclosed.startIndex <= (error?.startIndex ?? Infinity)) {
    throw new HclError(unclosed, 'a string is not closed on its line');
  }
  if (error) throw new HclError(error, 'it is not valid HCL');
  const json = root.children.find(({ type }) => type === 'object');
  if (json) throw new HclError(json, 'it is not valid HCL');
  return readBody(root, 0);
}

/** The file as a plain tree, or else the first thing that is wrong with it. */
export async function parseHcl(text: string): Promise<Parsed> {
  if (text.length > MAX_CHARACTERS) return { problem: { line: null, reason: TOO_LONG } };
  // The grammar knows `1.0e3` and not `1e3`. It is shown digits of the same length, and its nodes then read the real text.
  let source = text.replace(WHOLE_WITH_EXPONENT, (number) => '1'.repeat(number.length));
  const tree = (await loadParser()).parse((offset) => source.slice(offset));
  source = text;
  if (!tree) return { problem: { line: null, reason: 'it could not be parsed' } };
  try {
    return { body: readFile(tree.rootNode) };
  } catch (error) {
    if (error instanceof HclError) return { problem: { line: error.line, reason: error.message } };
    throw error;
  } finally {
    tree.delete();
  }
}
