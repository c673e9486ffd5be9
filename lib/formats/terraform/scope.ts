import { holdsExpression } from '../../model/expression';
import { isJsonObject, mapStrings } from '../../model/json';
import { Code } from '../hcl/print';
import { expressionRefusal, Refusal } from '../hcl/refusal';
import type { Expression } from '../hcl/tree';
import { unknownAs } from './part';
import { fieldIn, NUMBER, TEXT, type Field } from './shape';

/** The file's text, and the expressions that were met in one resource of it. */
export interface Scope {
  text: string;
  /** One inside a `dynamic` block may use its iterator, and so mean nothing anywhere else. */
  expressions: (Expression & { inDynamic: boolean })[];
  inDynamic: boolean;
}

function mapTexts(value: unknown, field: Field | undefined, map: (text: string, field?: Field) => unknown): unknown {
  if (typeof value === 'string') return map(value, field);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, fieldIn(field), map));
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).map(([key, inner]) => [key, mapTexts(inner, fieldIn(field, key), map)]);
  return Object.fromEntries(entries);
}

function shownAs(scope: Scope, text: string, field: Field | undefined): Scope['expressions'] {
  return scope.expressions.filter(({ written }) => unknownAs(field, written) === text);
}

/** For a snippet: what stands for one of the resource's expressions is that expression again. */
export function withExpressions(scope: Scope, value: unknown, field: Field | undefined): unknown {
  return mapTexts(value, field, (text, place) => {
    const [expression] = shownAs(scope, text, place);
    return expression ? new Code(expression.written) : text;
  });
}

/** The same for the file itself, so that a handler can be copied to another probe. All other text stays text. */
export function toWrite(scope: Scope, value: unknown, field: Field | undefined): unknown {
  return mapTexts(value, field, (text, place) => {
    const found = shownAs(scope, text, place);
    const usable = found.find(({ inDynamic }) => !inDynamic);
    if (usable) return new Code(usable.written);
    if (found[0])
      throw new Refusal(`The expression on line ${found[0].line} cannot be copied out of its dynamic block.`);
    if (place?.kind === 'number' || (place?.kind === 'port' && holdsExpression(text)))
      throw new Refusal('Probedeck writes no new expression.');
    return text;
  });
}

function textsIn(value: unknown): Set<string> {
  const texts = new Set<string>();
  mapStrings(value, (text) => (texts.add(text), text));
  return texts;
}

/** An undo could not bring back an expression whose last use had gone. */
export function checkNoneLost(scope: Scope, before: unknown, after: unknown): void {
  const [had, has] = [textsIn(before), textsIn(after)];
  for (const expression of scope.expressions) {
    const forms = [TEXT, NUMBER].map((field) => unknownAs(field, expression.written) as string);
    if (forms.some((form) => had.has(form)) && !forms.some((form) => has.has(form)))
      throw expressionRefusal(expression);
  }
}
