import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { anyText } from '../../../fixtures/hcl';
import { parseHcl } from './parse';
import { Code, printAttributes, printBlocks } from './print';
import { blockAt, toJson } from './tree';

async function valuesOf(text) {
  const { body, problem } = await parseHcl(text);
  expect(problem, text).toBeUndefined();
  return Object.fromEntries(
    body.attributes.map(({ name, value }) => [name, toJson(value, ({ written }) => ({ written }))]),
  );
}

describe('parseHcl', () => {
  it.each([
    ['-1.5', -1.5],
    ['true', true],
    ['null', null],
    ['" a\\t\\u00e9\\U0001F600 $${b} %%{c} $d "', ' a\té😀 ${b} %{c} $d '],
    ['<<EOT\n  a\\n $${b}\nEOT', '  a\\n ${b}\n'],
    ['<<-EOT\r\n    a\r\n\r\n      b\r\n  EOT\r', 'a\n\n  b\n'],
    ['[1, /* two */ "b", var.c,]', [1, 'b', { written: 'var.c' }]],
    ['{ a = 1, "b.c" : 2\n(var.d) = 3 }', { a: 1, 'b.c': 2, '${(var.d)}': 3 }],
    ['"${var.a}-b"', { written: '"${var.a}-b"' }],
    ['<<EOT\n${a}\nEOT', { written: '<<EOT\n${a}\nEOT' }],
    ['[1, 2][0]', { written: '[1, 2][0]' }],
    ['var.a ? 1 : 2 # why', { written: 'var.a ? 1 : 2' }],
    ['[for a in b : a]', { written: '[for a in b : a]' }],
  ])('reads %j', async (written, value) => {
    expect(await valuesOf(`a = ${written}\nb = 1\n`)).toEqual({ a: value, b: 1 });
  });

  it('gives offsets into the string, past a byte order mark and emoji', async () => {
    const text = '\uFEFF# 😀\r\na "b" c {\r\n  d { e = "é" }\r\n}\r\n';
    const { body } = await parseHcl(text);
    expect(body.blocks[0]).toMatchObject({ type: 'a', labels: ['b', 'c'], line: 2 });
    const { start, end, line } = blockAt(body, 'a', 'd').attributes[0].value;
    expect([text.slice(start, end), line]).toEqual(['"é"', 3]);
  });

  it.each([
    ['a = 1\nb = = "secret"\n', 2, 'it is not valid HCL'],
    ['a {\n  b = "x\n  c = "y"\n}\n', 2, 'a string is not closed on its line'],
    ['a {\n  b = 1\n\nc {\n}', 5, 'it is not valid HCL'],
    ['a {\n  b = 1\n  b = 2\n}\n', 3, 'an attribute is set twice in one block'],
    ['\na { b = 1 c = 2 }\n', 2, 'each attribute and block needs a line of its own'],
    [`a = ${'['.repeat(20_000)}${']'.repeat(20_000)}`, 1, 'it is nested more than 64 levels deep'],
    ['#'.repeat(2_000_001), null, 'it is longer than the 2,000,000 characters that an HCL file may have'],
  ])('refuses bad file %#', async (text, line, reason) => {
    expect(await parseHcl(text)).toEqual({ problem: { line, reason } });
  });
});

describe('printing', () => {
  it('keeps any text, as a key and as a value', async () => {
    await fc.assert(
      fc.asyncProperty(anyText, anyText, async (key, text) => {
        const values = { a: text, b: [{ [key]: text }] };
        expect(await valuesOf(printAttributes(values))).toEqual(values);
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  it('lays blocks out as tofu fmt does', () => {
    const attributes = { a: 1, long: new Code('var.b'), object: { c: [1, 2] }, d: true, left: undefined };
    expect(printBlocks({ type: 'x', labels: ['y'], attributes, blocks: [{ type: 'z' }] })).toBe(
      'x "y" {\n  a    = 1\n  long = var.b\n  object = {\n    c = [1, 2]\n  }\n  d = true\n\n  z {}\n}\n',
    );
  });
});

it('reads a whole number with an exponent, and leaves the same text in a string alone', async () => {
  const { body } = await parseHcl('a = 1e3\nb = "x 1e3"\nc = 2E-1\n');
  expect(body.attributes.map(({ value }) => value.value)).toEqual([1000, 'x 1e3', 0.2]);
});
