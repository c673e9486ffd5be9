import type { Format, Reading } from '../format';
import { compose } from './compose';
import { explain, hiddenFlaw, UNRENDERED } from './diagnose';
import { entryOf } from './entry';
import { Flaw } from './yaml-error';
import { jsonValuesIn } from './json-values';
import { LARGEST_DOCUMENT, TOO_LARGE } from './limits';
import { lineFinder, type Span } from './lines';
import { objectsIn, placeOfJson, placeOfNode, type Place } from './objects';

/** With the directives before it, and the byte order mark that `cat` leaves there. */
const DOCUMENT_START = /^\ufeff?(?:%(?:YAML|TAG) .{1,200}[\r\n]{1,4}){0,8}---(?=\s|$)/gm;
const HELM_SOURCE = /^(?:---\r?\n)?# Source: (\S.*)/;
const OWN_KIND = /^kind:.*/gm;
const ENDS_IN_OVERLAY = /^#@overlay\/.*(?:[\r\n]\s*)?(?![^])/m;

/** Cut apart by lines, as kubectl does it, so that a broken document costs only itself. */
function documentsIn(text: string): Span[] {
  const starts = [...new Set([0, ...Array.from(text.matchAll(DOCUMENT_START), ({ index }) => index)])];
  return starts.map((start, index) => ({ start, end: starts[index + 1] ?? text.length }));
}

/** These are most of the bytes in a release, and hold no probe. */
function isDefinition(source: string): boolean {
  const kinds = source.match(OWN_KIND);
  return kinds?.length === 1 && kinds[0].trimEnd() === 'kind: CustomResourceDefinition';
}

function placesIn(text: string, span: Span): Place[] {
  const json = jsonValuesIn(text, span);
  if (json) return json.map((value) => placeOfJson(text, value));
  if (isDefinition(text.slice(span.start, span.end))) return [];
  if (span.end - span.start > LARGEST_DOCUMENT) throw new Flaw(span.start, TOO_LARGE);
  let roots;
  try {
    roots = compose(text, span);
  } catch (error) {
    throw error instanceof Flaw ? explain(text, span, error) : error;
  }
  const flaw = hiddenFlaw(text, span, roots);
  if (flaw) throw flaw;
  return roots.map(placeOfNode);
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
      const objects = placesIn(text, span).flatMap((place) => objectsIn(place));
      const template = HELM_SOURCE.exec(text.slice(span.start, span.end))?.[1]?.trimEnd();
      const document = { text, span, objects, template, lineAt };
      if (!skipped) for (const object of objects) reading.entries.push(entryOf(document, object));
    } catch (error) {
      if (!(error instanceof Flaw)) throw error;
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
