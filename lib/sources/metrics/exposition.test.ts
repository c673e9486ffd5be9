import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseExposition } from './exposition';

const FUZZ = { seed: 3, numRuns: 500 };
const parse = (text: string) =>
  parseExposition(text, ['m']).map(({ labels, value }) => [Object.fromEntries(labels), value]);

describe('parseExposition', () => {
  it.each([
    ['m 1', {}, 1],
    ['m{} 1.5e+06 1700000000000', {}, 1_500_000],
    [' m { a = "x" , b="", } +Inf\r', { a: 'x', b: '' }, Infinity],
    [String.raw`m{a="q\"}, \\n\n"} -Inf`, { a: 'q"}, \\n\n' }, -Infinity],
  ])('reads %s', (line, labels, value) => {
    expect(parse(line)).toEqual([[labels, value]]);
  });

  it.each(['# TYPE m counter', 'm', 'm NaN', 'm one', 'm 1 2 3', 'mm 1', 'm{a="x} 1', 'm{a="x"b="y"} 1', '<html>'])(
    'passes over %s',
    (line) => expect(parse(`${line}\nm 7`)).toEqual([[{}, 7]]),
  );

  it('gives back whatever labels and value were written', () => {
    const text = fc.string({ unit: fc.constantFrom(...'\\"\nn{},= #é\t') });
    const labels = fc.dictionary(fc.stringMatching(/^[a-z]\w{0,5}$/), text, { noNullPrototype: true });
    fc.assert(
      fc.property(labels, fc.double({ noNaN: true, min: 0, max: 1e30 }), (written, value) => {
        const pairs = Object.entries(written).map(
          ([name, label]) => `${name}="${label.replace(/[\\"]/g, '\\$&').replaceAll('\n', '\\n')}"`,
        );
        expect(parse(`m{${pairs}} ${value}`)).toEqual([[written, value]]);
      }),
      FUZZ,
    );
  });

  it('never lets junk spoil the next line', () => {
    const junk = fc.string({ unit: fc.constantFrom('m', 'm{', 'a="', ...'\\"\n{},= 1') });
    fc.assert(
      fc.property(junk, (text) => {
        expect(parse(`${text}\nm{a="b"} 7`).at(-1)).toEqual([{ a: 'b' }, 7]);
      }),
      FUZZ,
    );
  });

  // Quadratic work on any of these would outlast the test's time limit.
  it.each([' ', '\\', 'a', 'a="",', '1 '])('gets through a line of a million %j', (unit) => {
    const lines = ['m', 'm ', 'm{', 'm{a="', 'm{a=""', 'm 1 '].map((start) => `${start}${unit.repeat(1e6)}!`);
    expect(parse(lines.join('\n'))).toEqual([]);
  });
});
