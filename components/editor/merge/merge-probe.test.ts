import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { anyProbe, HTTP_PROBE } from '@/fixtures/manifests';
import { HANDLER_TYPES } from '@/lib/model/probe/probe';
import { mergeProbe } from './merge-probe';

const TCP = { tcpSocket: { port: 80 } };
const SLOWER = { ...HTTP_PROBE, timeoutSeconds: 3 };
const MOVED = { httpGet: { path: '/live', port: 8080 } };

function merge(base, mine, theirs, answer = 'theirs') {
  const asked = [];
  const probe = mergeProbe({ base, mine, theirs }, ({ subject }) => (asked.push(subject), answer));
  return { probe, asked };
}

const anyOrNone = fc.option(anyProbe);
const anySide = fc.constantFrom('mine', 'theirs');

/** Each way to keep four separate things in a probe. A thing that is undefined is left out where it can be. */
const LAYOUTS = [
  ([a, b, c, d]) => ({ tcpSocket: { port: 80, host: a }, periodSeconds: b, timeoutSeconds: c, future: d }),
  (values) => ({
    httpGet: { port: 80, httpHeaders: values.flatMap((value, at) => (value ? { name: `H${at}`, value } : [])) },
  }),
  (values) => ({ exec: { command: ['check', ...values.map((value, at) => `--flag${at}=${value}`)] } }),
];
const inOrder = (probe) => ({
  ...probe,
  ...(probe.httpGet && { httpGet: (probe.httpGet.httpHeaders ?? []).map(({ name, value }) => name + value).sort() }),
});

describe('mergeProbe', () => {
  it("gives one side's probe, unasked, when the other changed nothing or did the same", () => {
    fc.assert(
      fc.property(anyOrNone, anyOrNone, (base, edited) => {
        for (const [mine, theirs] of [
          [edited, base],
          [base, edited],
          [edited, edited],
        ]) {
          expect(merge(base, mine, theirs)).toEqual({ probe: edited, asked: [] });
        }
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  it('keeps every change, and asks once about each thing that the two changed differently', () => {
    const value = fc.constantFrom(undefined, 'a', 'b', 'c');
    const things = fc.array(fc.tuple(value, value, value), { minLength: 4, maxLength: 4 });
    fc.assert(
      fc.property(fc.constantFrom(...LAYOUTS), things, anySide, (layout, things, answer) => {
        const [base, mine, theirs] = [0, 1, 2].map((side) => layout(things.map((values) => values[side])));
        const contested = things.filter((values) => new Set(values).size === 3);
        const expected = things.map(([old, my, their]) => {
          if (my === old || their === old) return my === old ? their : my;
          return answer === 'mine' ? my : their;
        });
        const { probe, asked } = merge(...JSON.parse(JSON.stringify([base, mine, theirs])), answer);
        expect(inOrder(probe)).toEqual(inOrder(layout(expected)));
        expect(asked).toHaveLength(contested.length);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it('always leaves exactly one handler, and alters no argument', () => {
    fc.assert(
      fc.property(anyOrNone, anyProbe, anyProbe, anySide, (...versions) => {
        const copies = structuredClone(versions);
        const { probe } = merge(...versions);
        expect(HANDLER_TYPES.filter((type) => probe[type])).toHaveLength(1);
        expect(versions).toEqual(copies);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it('keeps their switch to TCP beside my timeout', () => {
    expect(merge(HTTP_PROBE, SLOWER, TCP)).toEqual({ probe: { ...TCP, timeoutSeconds: 3 }, asked: [] });
  });

  it('takes two spellings of a name for one header', () => {
    const sending = (name, value) => ({ httpGet: { ...HTTP_PROBE.httpGet, httpHeaders: [{ name, value }] } });
    const theirs = sending('Host', 'b');
    expect(merge(HTTP_PROBE, sending('host', 'a'), theirs)).toEqual({ probe: theirs, asked: ['Header Host'] });
  });

  it.each([
    ['they switched to TCP, and I changed the path', 'Handler', HTTP_PROBE, MOVED, TCP],
    ['I switched to TCP, and they changed the path', 'Handler', HTTP_PROBE, TCP, MOVED],
    ['they removed the probe that I edited', 'Probe', HTTP_PROBE, SLOWER, null],
    ['I removed the probe that they edited', 'Probe', HTTP_PROBE, null, SLOWER],
    ['we both added one', 'Probe', null, SLOWER, MOVED],
    ['we both set the timeout', 'Timeout', HTTP_PROBE, SLOWER, { ...HTTP_PROBE, timeoutSeconds: 5 }],
  ])('asks when %s', (_, subject, base, mine, theirs) => {
    expect(merge(base, mine, theirs, 'mine')).toEqual({ probe: mine, asked: [subject] });
    expect(merge(base, mine, theirs, 'theirs')).toEqual({ probe: theirs, asked: [subject] });
  });
});
