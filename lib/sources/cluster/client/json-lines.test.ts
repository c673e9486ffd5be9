import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readJsonLines } from './json-lines';

it('hands over each whole line and no part of one, however the bytes are split and wherever they are cut', async () => {
  const texts = fc.array(fc.string({ unit: 'grapheme', maxLength: 5 }), { maxLength: 5 });
  const holds = fc.asyncProperty(texts, fc.integer({ min: 1, max: 40 }), fc.nat(80), async (values, size, length) => {
    const bytes = Buffer.from(values.map((value) => `${JSON.stringify(value)}\n`).join('')).subarray(0, length);
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
      bytes.subarray(n * size, (n + 1) * size),
    );
    const text = Readable.from(chunks, { objectMode: false }).setEncoding('utf8');
    const lines = [];
    const failure = await readJsonLines(text, (line) => lines.push(line)).catch(({ code }) => code);

    const received = bytes.toString().split('\n');
    expect(lines).toEqual(values.slice(0, received.length - 1));
    expect(failure).toBe(received.at(-1) ? 'ECONNRESET' : undefined);
  });
  await fc.assert(holds, { seed: 1, numRuns: 200 });
});
