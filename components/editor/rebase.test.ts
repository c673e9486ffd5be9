import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { anyProbe, HTTP_PROBE } from '@/fixtures/manifests';
import { HANDLER_TYPES } from '@/lib/model/probe';
import { rebase } from './rebase';

const TCP = { tcpSocket: { port: 80 } };

describe('rebase', () => {
  it("gives one side's probe when the other changed nothing", () => {
    fc.assert(
      fc.property(anyProbe, anyProbe, (base, edited) => {
        expect(rebase(base, edited, base)).toEqual(edited);
        expect(rebase(base, base, edited)).toEqual(edited);
      }),
      { seed: 1 },
    );
  });

  it('always leaves exactly one handler, and alters no argument', () => {
    fc.assert(
      fc.property(fc.option(anyProbe), anyProbe, fc.option(anyProbe), (...versions) => {
        const copies = structuredClone(versions);
        const merged = rebase(...versions);
        expect(HANDLER_TYPES.filter((type) => merged[type])).toHaveLength(1);
        expect(versions).toEqual(copies);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it('keeps their fields, and mine where we changed the same one', () => {
    const mine = { httpGet: { path: '/live', port: 8080 }, timeoutSeconds: 3 };
    const theirs = { httpGet: { path: '/healthz', port: 9090 }, timeoutSeconds: 5, future: 1 };
    expect(rebase(HTTP_PROBE, mine, theirs)).toEqual({
      httpGet: { path: '/live', port: 9090 },
      timeoutSeconds: 3,
      future: 1,
    });
  });

  it('keeps their new handler, unless I edited the old one', () => {
    const moved = { httpGet: { path: '/live', port: 8080 } };
    expect(rebase(HTTP_PROBE, { ...HTTP_PROBE, timeoutSeconds: 3 }, TCP)).toEqual({ ...TCP, timeoutSeconds: 3 });
    expect(rebase(HTTP_PROBE, moved, { ...TCP, periodSeconds: 5 })).toEqual({ ...moved, periodSeconds: 5 });
  });

  it('keeps my whole probe when they removed theirs', () => {
    const mine = { ...HTTP_PROBE, timeoutSeconds: 3 };
    expect(rebase(HTTP_PROBE, mine, null)).toEqual(mine);
  });
});
