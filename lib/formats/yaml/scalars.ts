import { boolYaml11Tag, FAILSAFE_SCHEMA, nullYaml11Tag } from 'js-yaml';
import { escapeInJson } from '../../model/collections/json';

// kubectl reads YAML 1.1, less its base-60 numbers, and leaves a date as text.

const WORDS = FAILSAFE_SCHEMA.withTags(nullYaml11Tag, boolYaml11Tag);
// The library's YAML 1.1 numbers differ from kubectl's, as for 08, 0o10, 1e3 and 1:30.
const OTHER_BASE = /^([-+]?)0(x[\da-f]+|b[01]+|o?[0-7]+)$/i;
const DECIMAL = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;

function numberIn(text: string): number | null {
  const digits = text.replaceAll('_', '');
  const [, sign, rest] = OTHER_BASE.exec(digits) ?? [];
  if (rest) return (sign === '-' ? -1 : 1) * Number(/^\d/.test(rest) ? `0o${rest}` : `0${rest}`);
  return DECIMAL.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : null;
}

/** What an unquoted scalar means. */
export function resolvePlain(text: string): unknown {
  return /^[-+.\d]/.test(text) ? (numberIn(text) ?? text) : WORDS.resolveImplicitScalarTag(text).value;
}

export type Quote = '' | "'" | '"';

const INVISIBLE = /[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029\ufeff\ufffe\uffff]/gu;
/** To one reader or another: a date, a base-60 number, infinity, a merge key or a default value. */
const AMBIGUOUS = /^(?:\d{4}-\d\d?-\d|[-+]?\d[\d_]*:[\d:._]*$|[-+]?\.(?:inf|nan)$|[-+]?\.[\d_.]*$|<<$|=$)/i;
const SYNTAX = /^[\s?:,[\]{}#&*!|>'"%@`]|^-(?:\s|$|--)|^\.\.\.|[\s:]$|:\s|\s#/;
const FLOW_SYNTAX = /[,[\]{}:?]/;

export function mayBePlain(text: string, inFlow: boolean): boolean {
  if (text.search(INVISIBLE) >= 0 || SYNTAX.test(text) || AMBIGUOUS.test(text)) return false;
  return resolvePlain(text) === text && !DECIMAL.test(text) && !(inFlow && FLOW_SYNTAX.test(text));
}

/** The lines of a text that a `|` scalar holds as it is, less the white space at its end. */
export function literalLines(text: string): string[] | null {
  const lines = text.trimEnd().split('\n');
  return /^\S/.test(text) && lines.every((line) => line.search(INVISIBLE) < 0) ? lines : null;
}

/** Double quotes hold any text, and are JSON as well. */
export function quoted(text: string, quote: Exclude<Quote, ''>): string {
  if (quote === "'" && text.search(INVISIBLE) < 0) return `'${text.replaceAll("'", "''")}'`;
  return escapeInJson(JSON.stringify(text), INVISIBLE);
}
