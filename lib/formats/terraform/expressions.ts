import { holdsExpression } from '../../model/health-check/expression';
import { isJsonObject, mapStrings, sameJson } from '../../model/collections/json';
import { blankStrings } from '../hcl/blank';
import { Code } from '../hcl/print';
import { expressionRefusal, Refusal } from '../hcl/refusal';
import type { Expression } from '../hcl/tree';
import { unknownAs } from './part';
import { fieldIn, NUMBER, TEXT, type Field } from './shape';

interface Met extends Expression {
  /** One inside a `dynamic` block may use its iterator, and so mean nothing anywhere else. */
  inDynamic: boolean;
  /** The list or block that it stands for, unless it is a single value. */
  whole: Field | undefined;
  /** What the manifest has of it. */
  shown: string;
}

/** The file's text, and the expressions that were met in one resource of it. */
export interface Scope {
  text: string;
  /** It is no `kubernetes_manifest`, and so has blocks where that has objects. */
  typed: boolean;
  expressions: Met[];
  /** Literals with an escaped `${`, which the manifest cannot tell from expressions. */
  lookalikes: Set<string>;
  inDynamic: boolean;
}

/** One that stands for a list or a block may hold env values. A number tells apart those that differ only in strings. */
function blanked({ expressions }: Scope, written: string): string {
  const blank = blankStrings(written);
  const alike = expressions.filter(({ whole, shown }) => whole && shown.startsWith(blank));
  const same = alike.find((other) => other.written === written);
  return same?.shown ?? (blank === written || alike.length === 0 ? blank : `${blank} /* ${alike.length + 1} */`);
}

/** Notes an expression, and gives what the manifest has in its place. */
export function meet(scope: Scope, expression: Expression, field: Field | undefined): unknown {
  const whole = field && (field.kind === 'texts' || 'shape' in field) ? field : undefined;
  const shown = whole ? blanked(scope, expression.written) : expression.written;
  scope.expressions.push({ ...expression, inDynamic: scope.inDynamic, whole, shown });
  return unknownAs(field, shown);
}

/** The expressions that this value stands for all of, and that are of the kind that its place wants. */
function standingFor({ expressions, typed }: Scope, value: unknown, field: Field | undefined): Met[] {
  if (value === undefined) return [];
  const fits = ({ whole }: Met): boolean =>
    typeof value === 'string' ? !whole : whole !== undefined && whole === field && (whole.kind === 'texts' || !typed);
  return expressions.filter((one) => fits(one) && sameJson(unknownAs(field, one.shown), value));
}

/** Puts what `replace` gives in the place of each value, and goes into those for which it gives nothing. */
function mapValues(
  value: unknown,
  field: Field | undefined,
  replace: (value: unknown, field?: Field) => Code | undefined,
): unknown {
  const replaced = replace(value, field);
  if (replaced) return replaced;
  if (Array.isArray(value)) return value.map((item) => mapValues(item, fieldIn(field), replace));
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).map(([key, inner]) => [key, mapValues(inner, fieldIn(field, key), replace)]);
  return Object.fromEntries(entries);
}

/** For a snippet: what stands for one of the resource's expressions is that expression again. */
export function withExpressions(scope: Scope, value: unknown, field: Field | undefined): unknown {
  return mapValues(value, field, (inner, place) => {
    const [expression] = scope.lookalikes.has(inner as string) ? [] : standingFor(scope, inner, place);
    return expression && new Code(expression.shown);
  });
}

function checkPlainText({ expressions }: Scope, text: string, place: Field | undefined): void {
  const whole = expressions.find((one) => one.whole && unknownAs(TEXT, one.shown) === text);
  if (whole)
    throw new Refusal(
      `The expression on line ${whole.line} stands for a whole list or block, and cannot be a part of one.`,
    );
  if (place?.kind === 'number' || (place?.kind === 'port' && holdsExpression(text)))
    throw new Refusal('Probedeck writes no new expression.');
}

/** The same for the file itself, so that a handler can be copied to another probe. All other text stays text. */
export function toWrite(scope: Scope, value: unknown, field: Field | undefined): unknown {
  return mapValues(value, field, (inner, place) => {
    const found = standingFor(scope, inner, place);
    const [first] = found;
    if (!first) {
      if (typeof inner === 'string') checkPlainText(scope, inner, place);
      return undefined;
    }
    if ([...textsIn(inner)].some((text) => scope.lookalikes.has(text))) {
      throw new Refusal(
        `The expression on line ${first.line} reads the same as an escaped text of this resource, so it is unknown which is meant. Edit the file by hand.`,
      );
    }
    const usable = found.find(({ inDynamic }) => !inDynamic);
    if (!usable) throw new Refusal(`The expression on line ${first.line} cannot be copied out of its dynamic block.`);
    return new Code(usable.written);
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
    const forms = [TEXT, NUMBER].map((field) => unknownAs(field, expression.shown) as string);
    if (forms.some((form) => had.has(form)) && !forms.some((form) => has.has(form)))
      throw expressionRefusal(expression);
  }
}
