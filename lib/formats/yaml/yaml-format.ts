import type { Format, Reading } from '../format';
import { compose } from './compose';
import { explain, findHiddenError, UNRENDERED } from './diagnose';
import { entryOf } from './entry';
import { YamlError } from './yaml-error';
import { jsonValuesIn } from './json-values';
import { MAX_DOCUMENT_SIZE, TOO_LARGE } from './limits';
import { lineFinder, type TextRange } from './lines';
import { longListIn } from './long-list';
import type { Node } from './nodes';
import { objectsIn, valueOfJson, valueOfNode, type DocumentValue } from './objects';

/** With the directives before it, and the byte order mark that `cat` leaves there. */
const DOCUMENT_START = /^\ufeff?(?:%(?:YAML|TAG) .{1,200}[\r\n]{1,4}){0,8}---(?=\s|$)/gm;
const HELM_SOURCE = /^(?:---\r?\n)?# Source: (\S.*)/;
const OWN_KIND = /^kind:.*/gm;
const ENDS_IN_OVERLAY = /^#@overlay\/.*(?:[\r\n]\s*)?(?![^])/m;

/** Cut apart by lines, as kubectl does it, so that a broken document does not affect the others. */
function documentsIn(text: string): TextRange[] {
  const starts = [...new Set([0, ...Array.from(text.matchAll(DOCUMENT_START), ({ index }) => index)])];
  return starts.map((start, index) => ({ start, end: starts[index + 1] ?? text.length }));
}

/** These are most of the bytes in a release, and hold no probe. */
function isDefinition(source: string): boolean {
  const kinds = source.match(OWN_KIND);
  return kinds?.length === 1 && kinds[0].trimEnd() === 'kind: CustomResourceDefinition';
}

function nodesOf(text: string, span: TextRange): Node[] {
  if (span.end - span.start > MAX_DOCUMENT_SIZE) throw new YamlError(span.start, TOO_LARGE);
  let roots;
  try {
    roots = compose(text, span);
  } catch (error) {
    throw error instanceof YamlError ? explain(text, span, error) : error;
  }
  const error = findHiddenError(text, span, roots);
  if (error) throw error;
  return roots;
}

function valuesIn(text: string, span: TextRange): DocumentValue[] {
  const json = jsonValuesIn(text, span);
  if (json) return json.map((value) => valueOfJson(text, value));
  if (isDefinition(text.slice(span.start, span.end))) return [];
  try {
    const list = longListIn(text, span, nodesOf);
    if (list) return [list];
  } catch (error) {
    // Its items may share anchors, and then read only as a whole.
    if (!(error instanceof YamlError) || span.end - span.start > MAX_DOCUMENT_SIZE) throw error;
  }
  return nodesOf(text, span).map(valueOfNode);
}

export function readYaml(text: string): Reading {
  const reading: Reading = { entries: [], problems: [] };
  const lineAt = lineFinder(text);
  let [isTemplate, isOverlay] = [false, false];
  for (const span of documentsIn(text)) {
    // ytt marks a document as a patch on the line before its `---`.
    const skipped = isOverlay;
    isOverlay = false;
    try {
      const objects = valuesIn(text, span).flatMap((located) => objectsIn(located));
      const template = HELM_SOURCE.exec(text.slice(span.start, span.end))?.[1]?.trimEnd();
      const document = { text, span, objects, template, lineAt };
      if (!skipped) for (const object of objects) reading.entries.push(entryOf(document, object));
    } catch (error) {
      if (!(error instanceof YamlError)) throw error;
      const unrendered = error.message.startsWith(UNRENDERED);
      if (!unrendered || !isTemplate) reading.problems.push({ line: lineAt(error.offset), reason: error.message });
      isTemplate ||= unrendered;
      isOverlay = ENDS_IN_OVERLAY.test(text.slice(Math.max(span.start, span.end - 1000), span.end));
    }
  }
  return reading;
}

/** JSON too, which is YAML in flow style. */
export const yamlFormat: Format = {
  matches: (fileName) => /\.(json|ya?ml)$/i.test(fileName),
  read: async (text) => readYaml(text),
};
