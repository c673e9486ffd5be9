import { columnOf, indentAt } from './lines';
import { isCollection, nodesIn, type Collection, type Node, type Pair } from './nodes';
import { mayBePlain, type Quote } from './scalars';

/** How an object is laid out, for new text to follow. */
export interface Style {
  /** Keys are quoted, as in JSON. */
  keyQuote: Quote;
  /** For a string that could do without quotes. */
  quote: Quote;
  /** For one that could not. */
  neededQuote: Exclude<Quote, ''>;
  indent: string;
  /** From a key to its list's dashes. */
  listIndent: string;
  /** With the spaces after it. */
  dash: string;
  flowIndent: string;
  flowColon: string;
  flowComma: string;
  /** Inside braces on one line. */
  flowPadding: string;
}

function commonest<Value>(values: Value[]): Value | undefined {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0];
}

export function isSpread(text: string, { members: [first] }: Collection): boolean {
  return first !== undefined && indentAt(text, first.start) !== null;
}

export function styleOf(text: string, root: Node): Style {
  const nodes = [...nodesIn(root)];
  const collections = nodes.filter(isCollection);
  const flows = collections.filter(({ flow, members }) => flow && members.length > 0);
  const pairsIn = (some: Collection[]): Pair[] => some.flatMap((node) => (node.kind === 'mapping' ? node.members : []));
  const pairs = pairsIn(collections);

  const stepTo = (kind: Collection['kind']): string | undefined =>
    commonest(
      pairs.flatMap(({ start, node }) =>
        node.kind === kind && !node.flow
          ? [' '.repeat(Math.max(0, columnOf(text, node.start) - columnOf(text, start)))]
          : [],
      ),
    );
  const quotes = (plain: boolean): Quote[] =>
    nodes.flatMap((node) => {
      if (node.kind !== 'scalar' || node.quote === null || typeof node.value !== 'string') return [];
      return mayBePlain(node.value, false) === plain ? [node.quote] : [];
    });
  const matching = (pattern: RegExp, gaps: string[]): string | undefined =>
    commonest(gaps.filter((gap) => pattern.test(gap)));

  const items = collections.flatMap((node) => (node.kind === 'sequence' && !node.flow ? node.members : []));
  const colons = pairsIn(flows).map(({ key, node }) => text.slice(key.end, node.start));
  const commas = flows.flatMap(({ members: [a, b] }) => (a && b ? text.slice(a.end, b.start) : []));
  const paddings = flows.map(({ start, members: [first] }) => text.slice(start, first?.start));
  const flowIndents = flows.flatMap(({ end, members: [first] }) => {
    const [inner, outer] = [first && indentAt(text, first.start), indentAt(text, end - 1)];
    return inner && outer !== null ? inner.slice(outer.length) : [];
  });
  const indent = stepTo('mapping') || '  ';
  const keyQuote = commonest(pairs.map(({ key }) => (key.kind === 'scalar' && key.quote) || '')) ?? '';
  const flowColon = matching(/^ ?: ?$/, colons) ?? ': ';
  return {
    keyQuote,
    quote: keyQuote || (commonest(quotes(true)) ?? ''),
    neededQuote: commonest(quotes(false).filter((quote) => quote !== '')) ?? '"',
    indent,
    listIndent: stepTo('sequence') ?? '',
    dash:
      matching(
        /^- +$/,
        items.map(({ start, node }) => text.slice(start, node.start)),
      ) ?? '- ',
    flowIndent: commonest(flowIndents) ?? indent,
    flowColon,
    flowComma: matching(/^, ?$/, commas) ?? (flowColon === ':' ? ',' : ', '),
    flowPadding: matching(/^\{ ?$/, paddings)?.slice(1) ?? '',
  };
}
