import { Alias, Document, isMap, isScalar, isSeq, visit, type Node } from 'yaml';
import { escapeInJson, indexOfName, valueAt, type FieldPath } from '../../model/collections/json';
import { GAP, hasGap, masked, outlineOf } from './gaps';
import { oneLine } from './safe-text';

/** Comment lines, without their "#", to stand above a key or a list's entry. */
export interface Annotation {
  path: FieldPath;
  lines: string[];
}

// Kubernetes' tools read YAML 1.1, where "no", "1_000" and "1:30" are not text. So only a mere word goes unquoted.
const WORD = /^[A-Za-z/][\w./-]*$/;
const KEYWORD = /^(y|n|yes|no|on|off|true|false|null|e\d*|e-\d+)$/i;
/** What JSON leaves as it is, and YAML forbids or takes for a line end. */
const UNSEEN = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/g;

function nodeAt(document: Document, root: unknown, path: FieldPath): Node | undefined {
  const keys = path.map((step, depth) =>
    typeof step === 'string' ? step : indexOfName(valueAt(root, path.slice(0, depth)), step.name),
  );
  const [parent, key] = [document.getIn(keys.slice(0, -1), true), keys.at(-1)];
  if (isSeq<Node>(parent)) return parent.items[Number(key)];
  if (!isMap<Node>(parent)) return undefined;
  return parent.items.find((pair) => isScalar(pair.key) && pair.key.value === key)?.key;
}

/** One document that every YAML reader reads as this value, but for a gap in place of each secret. */
export function yamlText(value: unknown, annotations: readonly Annotation[] = []): string {
  const document = new Document(masked(value));
  for (const { path, lines } of annotations) {
    const node = nodeAt(document, value, path);
    if (node) node.commentBefore = lines.join('\n');
  }
  visit(document, {
    Scalar(_key, node) {
      if (typeof node.value !== 'string') return undefined;
      if (hasGap(node.value)) {
        return Object.assign(new Alias(GAP), { comment: ` ${oneLine(JSON.stringify(outlineOf(node.value)))}` });
      }
      node.type = WORD.test(node.value) && !KEYWORD.test(node.value) ? 'PLAIN' : 'QUOTE_DOUBLE';
      return undefined;
    },
  });
  return escapeInJson(document.toString({ lineWidth: 0, doubleQuotedAsJSON: true, verifyAliasOrder: false }), UNSEEN);
}
