import { isJsonObject } from '../../model/collections/json';
import { YamlError } from './yaml-error';
import { lineEnd, lineStart, type TextRange } from './lines';
import { isCollection, nodesIn, type Node } from './nodes';

export const UNRENDERED = 'it is an unrendered template';
const TEMPLATE = `${UNRENDERED} (Helm or Jinja), so render it first, as with "helm template"`;
const YTT = `${UNRENDERED} (ytt), so render it first with "ytt -f"`;
const NO_BREAK_SPACE = 'it has a no-break or other invisible space instead of a normal space';
const JSON_COMMENT = 'it has a // comment, which neither JSON nor YAML allows';

/** Where a key, an item or a whole value would begin. */
const TEMPLATE_MARK = /(?:^[ \t]*|: +|- +)(?:\{\{|\{%|\{#)/m;
const YTT_MARK = /(?:^|[ \t])#@(?: |overlay\/|yaml\/)/gm;
const ODD_SPACE = /[\u00a0\u2000-\u200b\u202f\u3000\ufeff]/;

/** These are why a document fails to parse, wherever the parser happens to give up. */
const CAUSES: [RegExp, string][] = [
  [/^(?:<{7}|>{7})(?: |$)|^={7}$/m, 'it has a merge-conflict marker'],
  [/^(?:```|~~~)/m, 'it has a Markdown fence (```) around the YAML'],
];

/** A clearer reason than the parser's for why a document is broken, where there is one. */
export function explain(text: string, { start, end }: TextRange, error: YamlError): YamlError {
  const source = text.slice(start, end);
  for (const [pattern, reason] of CAUSES) {
    const at = source.search(pattern);
    if (at >= 0) return new YamlError(start + at, reason);
  }
  const line = text.slice(lineStart(text, error.offset), lineEnd(text, error.offset));
  if (/\{\{|\{%/.test(line)) return new YamlError(error.offset, TEMPLATE);
  // Only up to the error: further on, the braces may be inside a string that was never reached.
  const mark = TEMPLATE_MARK.exec(source.slice(0, error.offset - start));
  if (mark && !/[|>][-+\d]{0,2}[ \t]*$/m.test(source.slice(0, mark.index)))
    return new YamlError(start + mark.index, TEMPLATE);
  const odd = source
    .slice(1, lineEnd(text, error.offset) - start)
    .search(new RegExp(`(?:^ *|:|-)${ODD_SPACE.source}`, 'm'));
  if (odd >= 0) return new YamlError(start + 1 + odd, NO_BREAK_SPACE);
  const comment = /^[ \t]*\/[/*]/m.exec(source.slice(0, lineEnd(text, error.offset) - start));
  const isJson = /^\s*[{[/]/.test(source);
  return comment && isJson ? new YamlError(start + comment.index, JSON_COMMENT) : error;
}

function yttMark(text: string, { start, end }: TextRange, roots: Node[]): YamlError | null {
  const marks = Array.from(text.slice(start, end).matchAll(YTT_MARK), ({ index }) => start + index + 1);
  if (marks.length === 0) return null;
  const scalars = roots.flatMap((root) => [...nodesIn(root)]).filter(({ kind }) => kind === 'scalar');
  let index = 0;
  for (const at of marks) {
    while ((scalars[index]?.end ?? Infinity) < at) index++;
    if ((scalars[index]?.start ?? Infinity) > at) return new YamlError(at, YTT);
  }
  return null;
}

function findMisreadText(node: Node, inFlow: boolean): YamlError | null {
  if (node.kind === 'scalar') {
    if (node.quote !== '' || typeof node.value !== 'string') return null;
    return inFlow && /^\/\/ |^\/\*|\s\/\/ /.test(node.value) ? new YamlError(node.start, JSON_COMMENT) : null;
  }
  if (!isCollection(node)) return null;
  for (const { name, key } of node.kind === 'mapping' ? node.members : []) {
    if (key.kind !== 'scalar' || key.quote !== '') continue;
    if (ODD_SPACE.test(name)) return new YamlError(key.start, NO_BREAK_SPACE);
    if (name.startsWith('//')) return new YamlError(key.start, JSON_COMMENT);
  }
  for (const member of node.members) {
    const error = findMisreadText(member.node, node.flow);
    if (error) return error;
  }
  return null;
}

/** Two objects with no `---` between them read as the second alone. */
function missingSeparator(root: Node): YamlError | null {
  if (root.kind !== 'mapping' || root.members.filter(({ name }) => name === 'kind').length < 2) return null;
  const seen = new Set<string>();
  const again = root.members.find(({ name }) => seen.has(name) || !seen.add(name));
  return new YamlError(again?.start ?? root.start, 'a second object starts with no "---" before it');
}

/** kubectl writes a List's kind after its items, so what is left of a truncated one still parses. */
function truncatedList(root: Node): YamlError | null {
  const { value } = root;
  if (!isJsonObject(value) || value.apiVersion === undefined || !Array.isArray(value.items) || value.kind) return null;
  return new YamlError(root.start, 'the list that starts here has no "kind", so the text may be truncated');
}

/** A mistake in documents that parse, but not as their author meant. */
export function findHiddenError(text: string, span: TextRange, roots: Node[]): YamlError | null {
  const ytt = yttMark(text, span, roots);
  if (ytt) return ytt;
  for (const root of roots) {
    if (root.kind === 'scalar' && /\bapiVersion\b/.test(String(root.value)))
      return explain(text, span, new YamlError(root.start, 'it reads as plain text, not as keys and values'));
    // Files of other tools are not checked.
    if (!text.slice(root.start, root.end).includes('apiVersion')) continue;
    const error = missingSeparator(root) ?? truncatedList(root) ?? findMisreadText(root, false);
    if (error) return error;
  }
  return null;
}
