import { LineCounter, parseAllDocuments, type Document } from 'yaml';

/** Anchors are for a few shared blocks; a file that expands further is an accident or a bomb. */
const MOST_ALIAS_EXPANSIONS = 10_000;

/** Between two objects, as `jq '.items[]'` or a second `kubectl get >>` leaves them. No JSON value has this inside. */
const JSON_BOUNDARY = /(?<=\})[ \t]*[\r\n]\s*(?=\{)/;

function parseJson(text: string): unknown[] | null {
  try {
    return text.split(JSON_BOUNDARY).map((value): unknown => JSON.parse(value));
  } catch {
    // YAML's flow style begins with a brace too, and its parser names the line of a mistake.
    return null;
  }
}

/** The library's own message would name the alias, and `password: *hunter2` is one. */
function expand(document: Document.Parsed, lineCounter: LineCounter): unknown {
  try {
    return document.toJS({ maxAliasCount: MOST_ALIAS_EXPANSIONS });
  } catch (cause) {
    if (!(cause instanceof ReferenceError)) throw cause;
    const what = cause.message.startsWith('Unresolved') ? 'an alias (*) with no anchor' : 'aliases that expand too far';
    throw new Error(`the document at line ${lineCounter.linePos(document.range[0]).line} has ${what}`, { cause });
  }
}

/** The documents of a JSON or YAML text, less the empty ones. An error names the line and never quotes it. */
export function parseDocuments(text: string): unknown[] {
  const json = /^\s*[{[]/.test(text) && parseJson(text);
  if (json) return json;
  const lineCounter = new LineCounter();
  // YAML allows a lone carriage return to end a line, and the library does not.
  const documents = parseAllDocuments(text.replace(/\r(?!\n)/g, '\n'), {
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
    const value = expand(document, lineCounter);
    return value === null ? [] : [value];
  });
}
