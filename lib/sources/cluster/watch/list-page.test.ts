import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { parseListPage } from './list-page';

function read(text) {
  const { metadata, items } = parseListPage(Buffer.from(text));
  return { metadata, items: [...items] };
}

const metadata = { resourceVersion: '7', continue: 'é},{"metadata":' };
const plain = { noNullPrototype: true };
const { item } = fc.letrec((tie) => ({
  item: fc.oneof(
    { maxDepth: 2 },
    fc.record({ metadata: fc.jsonValue({ maxDepth: 1 }), note: fc.constantFrom('运', ']}', '},{"metadata":') }, plain),
    fc.record({ metadata: fc.constant({}), items: fc.array(tie('item'), { maxLength: 3 }) }, plain),
    fc.record({ kind: fc.constant('Custom'), metadata: fc.constant({}) }, plain),
  ),
}));
const page = fc
  .tuple(fc.option(fc.array(item, { maxLength: 5 })), fc.nat(3), fc.constantFrom('', '\n'))
  .map(([items, form, end]) => {
    const list = [
      { metadata, items },
      { items, metadata },
      { metadata, items, more: [{ metadata }] },
    ][form];
    return (list ? JSON.stringify({ kind: 'List', ...list }) : JSON.stringify({ metadata, items }, null, 1)) + end;
  });

describe('parseListPage', () => {
  it('reads any page as JSON.parse does', () => {
    const law = fc.property(page, (text) => {
      expect(read(text)).toEqual({ metadata, items: JSON.parse(text).items ?? [] });
    });
    fc.assert(law, { seed: 1, numRuns: 500 });
  });

  it('takes no page that was cut short for a whole one', () => {
    const text = JSON.stringify({ metadata, items: [1, 2].map(() => ({ metadata: {}, ports: [{ port: 1 }] })) });
    for (let length = 0; length < text.length; length++) expect(() => read(text.slice(0, length))).toThrow(SyntaxError);
  });

  it("never parses the API server's page whole", () => {
    const items = ['a', 'b', 'c'].map((name) => ({ metadata: { name } }));
    const parse = vi.spyOn(JSON, 'parse');
    read(`${JSON.stringify({ kind: 'PodList', metadata, items })}\n`);
    const parsed = parse.mock.calls.map(([text]) => text);
    parse.mockRestore();
    expect(parsed.slice(1)).toEqual(items.map((each) => JSON.stringify(each)));
  });
});
