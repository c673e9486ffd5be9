import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { anyProbe, HTTP_PROBE } from '@/fixtures/manifests';
import { applyEdit, applyEdits, changedTypes, editBetween } from './probe-edit';

describe('editBetween', () => {
  it('gives an edit that turns the one into the other, and alters neither', () => {
    fc.assert(
      fc.property(fc.option(anyProbe), fc.option(anyProbe), (before, after) => {
        const copies = structuredClone([before, after]);
        const sent = JSON.parse(JSON.stringify(editBetween(before, after)));
        expect(applyEdit(before, sent)).toEqual(after);
        expect([before, after]).toEqual(copies);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it('names only what differs', () => {
    const after = { httpGet: { port: 8080, path: '/live' }, periodSeconds: 5 };
    expect(editBetween({ ...HTTP_PROBE, periodSeconds: 5, timeoutSeconds: 2 }, after)).toEqual({
      httpGet: { path: '/live' },
      timeoutSeconds: null,
    });
  });
});

describe('applyEdits', () => {
  const probes = { startup: HTTP_PROBE, liveness: { exec: { command: ['a', 'b'] }, future: 1 }, readiness: HTTP_PROBE };

  it('replaces lists whole, keeps unknown fields, removes on null and leaves out the probes not named', () => {
    expect(applyEdits(probes, { liveness: { exec: { command: ['c'] } }, readiness: null })).toStrictEqual({
      liveness: { exec: { command: ['c'] }, future: 1 },
      readiness: null,
    });
  });

  it('puts no null in a new probe', () => {
    expect(applyEdit(null, { grpc: { port: 1, service: null }, exec: null })).toEqual({ grpc: { port: 1 } });
  });
});

describe('changedTypes', () => {
  it('ignores key order, probes not spoken of, and the removal of an absent one', () => {
    const before = { liveness: HTTP_PROBE, readiness: HTTP_PROBE };
    expect(changedTypes(before, { startup: null, liveness: { httpGet: { port: 8080, path: '/healthz' } } })).toEqual(
      [],
    );
    expect(changedTypes(before, { startup: HTTP_PROBE, readiness: null })).toEqual(['startup', 'readiness']);
  });
});
