import { LineCounter, parseAllDocuments } from 'yaml';

/** Anchors are for a few shared blocks; a file that expands further is an accident or a bomb. */
const MOST_ALIAS_EXPANSIONS = 10_000;

function parseJson(text: string): unknown[] | null {
  try {
    return [JSON.parse(text)];
  } catch {
    // YAML's flow style begins with a brace too, and its parser names the line of a mistake.
    return null;
  }
}

/** The documents of a JSON or YAML text, less the empty ones. An error names the line and never quotes it. */
export function parseDocuments(text: string): unknown[] {
  const json = /^\s*[{[]/.test(text) && parseJson(text);
  if (json) return json;
  const lineCounter = new LineCounter();
  const documents = parseAllDocuments(text, {
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'silent',
    lineCounter,
  });
  return documents.flatMap((document) => {
    const [error] = document.errors;
    if (error) {
      const what = error.code === 'RESOURCE_EXHAUSTION' ? 'it is nested too deeply' : error.message.split(/[:"]/)[0];
      throw new Error(`line ${lineCounter.linePos(error.pos[0]).line}: ${what}`);
    }
    const value: unknown = document.toJS({ maxAliasCount: MOST_ALIAS_EXPANSIONS });
    return value === null ? [] : [value];
  });
}
