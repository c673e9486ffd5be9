import { dump, strTag, visit } from 'js-yaml';
import { escapeInJson, type FieldPath } from '../../model/collections/json';
import { applySplices, type Splice } from '../format';
import { compose } from '../yaml/compose';
import { columnOf } from '../yaml/lines';
import { nodesIn, offsetOf, type Node } from '../yaml/nodes';
import { SECRET_PLACEHOLDER, hasMaskedSecret, masked, outlineOf } from './secret-placeholders';
import { oneLine } from './safe-text';

/** Comment lines, without their "#", to put above a key or a list item. */
export interface Annotation {
  path: FieldPath;
  lines: string[];
}

// Kubernetes' tools read YAML 1.1, where "no", "1_000" and "1:30" are not text. So only a simple word goes unquoted.
const WORD = /^[A-Za-z/][\w./-]*$/;
const KEYWORD = /^(y|n|yes|no|on|off|true|false|null|e\d*|e-\d+)$/i;
/** What JSON leaves as it is, and YAML forbids or takes for a line end. */
const INVISIBLE = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/g;

/** Strings are quoted here and printed as they are, since the library would give a key with a line break two lines. */
function print(value: unknown): string {
  return dump(value, {
    lineWidth: -1,
    scalarStyleRules: [],
    transform: (documents) =>
      visit(documents, (node) => {
        if (node.kind !== 'scalar' || node.tag !== strTag.tagName) return;
        if (!WORD.test(node.value) || KEYWORD.test(node.value))
          node.value = escapeInJson(JSON.stringify(node.value), INVISIBLE);
      }),
  });
}

function secretSplice({ value, start, end }: Node): Splice | [] {
  if (typeof value !== 'string' || !hasMaskedSecret(value)) return [];
  return { start, end, text: `*${SECRET_PLACEHOLDER} # ${oneLine(JSON.stringify(outlineOf(value)))}` };
}

/** One document that every YAML reader reads as this value, except for an undefined alias in place of each secret. */
export function yamlText(value: unknown, annotations: readonly Annotation[] = []): string {
  const text = print(masked(value));
  // The library prints no comments, so they are spliced in.
  const root = compose(text, { start: 0, end: text.length })[0] as Node;
  const commentsAt = new Map(annotations.map(({ path, lines }) => [offsetOf(root, path), lines]));
  const comments = [...commentsAt].map(([at, lines]) => ({
    start: at,
    end: at,
    text: lines.map((line) => `#${line}\n${' '.repeat(columnOf(text, at))}`).join(''),
  }));
  return applySplices(text, [...comments, ...[...nodesIn(root)].flatMap(secretSplice)]);
}
