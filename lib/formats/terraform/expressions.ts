import { holdsExpression } from '../../model/health-check/expression';
import { isJsonObject, mapStrings, sameJson } from '../../model/collections/json';
import { blankStrings } from '../hcl/blank';
import { Code } from '../hcl/print';
import { expressionNotEditable, UnsupportedEdit } from '../hcl/refusal';
import type { Expression } from '../hcl/tree';
import { unknownAs } from './part';
import { fieldIn, NUMBER, TEXT, type FieldSchema } from './shape';

interface FoundExpression extends Expression {
  /** One inside a `dynamic` block may use its iterator, and so mean nothing anywhere else. */
  inDynamic: boolean;
  /** The list or block that it stands for, unless it is a single value. */
  whole: FieldSchema | undefined;
  /** What the manifest has of it. */
  shown: string;
}

/** The file's text, and the expressions that were found in one resource of it. */
export interface ResourceContext {
  text: string;
  /** It is no `kubernetes_manifest`, and so has blocks where that has objects. */
  typed: boolean;
  expressions: FoundExpression[];
  /** Literals with an escaped `${`, which the manifest cannot tell from expressions. */
  lookalikes: Set<string>;
  inDynamic: boolean;
}

/** One that stands for a list or a block may hold env values. A number tells apart those that differ only in strings. */
function blanked({ expressions }: ResourceContext, written: string): string {
  const blank = blankStrings(written);
  const alike = expressions.filter(({ whole, shown }) => whole && shown.startsWith(blank));
  const same = alike.find((other) => other.written === written);
  return same?.shown ?? (blank === written || alike.length === 0 ? blank : `${blank} /* ${alike.length + 1} */`);
}

/** Notes an expression, and gives what the manifest has in its place. */
export function recordExpression(
  context: ResourceContext,
  expression: Expression,
  field: FieldSchema | undefined,
): unknown {
  const whole = field && (field.kind === 'texts' || 'shape' in field) ? field : undefined;
  const shown = whole ? blanked(context, expression.written) : expression.written;
  context.expressions.push({ ...expression, inDynamic: context.inDynamic, whole, shown });
  return unknownAs(field, shown);
}

/** The expressions that this value stands for all of, and that are of the kind that its place wants. */
function expressionsMatching(
  { expressions, typed }: ResourceContext,
  value: unknown,
  field: FieldSchema | undefined,
): FoundExpression[] {
  if (value === undefined) return [];
  const fits = ({ whole }: FoundExpression): boolean =>
    typeof value === 'string' ? !whole : whole !== undefined && whole === field && (whole.kind === 'texts' || !typed);
  return expressions.filter((one) => fits(one) && sameJson(unknownAs(field, one.shown), value));
}

/** Puts what `replace` gives in the place of each value, and goes into those for which it gives nothing. */
function mapValues(
  value: unknown,
  field: FieldSchema | undefined,
  replace: (value: unknown, field?: FieldSchema) => Code | undefined,
): unknown {
  const replaced = replace(value, field);
  if (replaced) return replaced;
  if (Array.isArray(value)) return value.map((item) => mapValues(item, fieldIn(field), replace));
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).map(([key, inner]) => [key, mapValues(inner, fieldIn(field, key), replace)]);
  return Object.fromEntries(entries);
}

/** For a snippet: what stands for one of the resource's expressions is that expression again. */
export function withExpressions(context: ResourceContext, value: unknown, field: FieldSchema | undefined): unknown {
  return mapValues(value, field, (inner, place) => {
    const [expression] = context.lookalikes.has(inner as string) ? [] : expressionsMatching(context, inner, place);
    return expression && new Code(expression.shown);
  });
}

function checkPlainText({ expressions }: ResourceContext, text: string, place: FieldSchema | undefined): void {
  const whole = expressions.find((one) => one.whole && unknownAs(TEXT, one.shown) === text);
  if (whole)
    throw new UnsupportedEdit(
      `The expression on line ${whole.line} is a whole list or block, so it cannot be used as part of one.`,
    );
  if (place?.kind === 'number' || (place?.kind === 'port' && holdsExpression(text)))
    throw new UnsupportedEdit('Probedeck does not write new expressions.');
}

/** The same for the file itself, so that a handler can be copied to another probe. All other text stays text. */
export function toWrite(context: ResourceContext, value: unknown, field: FieldSchema | undefined): unknown {
  return mapValues(value, field, (inner, place) => {
    const found = expressionsMatching(context, inner, place);
    const [first] = found;
    if (!first) {
      if (typeof inner === 'string') checkPlainText(context, inner, place);
      return undefined;
    }
    if ([...textsIn(inner)].some((text) => context.lookalikes.has(text))) {
      throw new UnsupportedEdit(
        `The expression on line ${first.line} looks the same as an escaped string in this resource, so Probedeck cannot tell them apart. Edit the file by hand.`,
      );
    }
    const usable = found.find(({ inDynamic }) => !inDynamic);
    if (!usable)
      throw new UnsupportedEdit(`The expression on line ${first.line} cannot be copied out of its dynamic block.`);
    return new Code(usable.written);
  });
}

function textsIn(value: unknown): Set<string> {
  const texts = new Set<string>();
  mapStrings(value, (text) => (texts.add(text), text));
  return texts;
}

/** An undo could not bring back an expression whose last use had gone. */
export function checkNoneLost(context: ResourceContext, before: unknown, after: unknown): void {
  const [had, has] = [textsIn(before), textsIn(after)];
  for (const expression of context.expressions) {
    const forms = [TEXT, NUMBER].map((field) => unknownAs(field, expression.shown) as string);
    if (forms.some((form) => had.has(form)) && !forms.some((form) => has.has(form)))
      throw expressionNotEditable(expression);
  }
}
