import fc from 'fast-check';
import { expect, it } from 'vitest';
import { addsSecret, hasEdits, missingFrom, type CureEdit } from './wanted';

const HTTP = { httpGet: { path: '/healthz', port: 8080 } };
const edit = (before: unknown, after: unknown, part = 'liveness'): CureEdit => ({
  part,
  path: ['field'],
  before,
  after,
  created: null,
  container: 'app',
  operator: null,
});

it('wants only the fields that were changed, since the source may differ in others', () => {
  const raise = edit({ ...HTTP, periodSeconds: 10 }, { ...HTTP, periodSeconds: 10, timeoutSeconds: 5 });
  const source = { tcpSocket: { port: 80 }, periodSeconds: 30 };
  expect(missingFrom({ field: source }, [raise])[0].after).toEqual({ ...source, timeoutSeconds: 5 });
  expect(missingFrom({}, [raise])[0].after).toEqual(raise.after);
});

it('takes a default and a quantity for what they mean', () => {
  expect(missingFrom({ field: HTTP }, [edit({ ...HTTP, timeoutSeconds: 9 }, { ...HTTP, timeoutSeconds: 1 })])).toEqual(
    [],
  );
  expect(missingFrom({ field: '1024Mi' }, [edit('512Mi', '1Gi', 'memoryLimit')])).toEqual([]);
});

it('tells a secret that is new to the source from one that it has', () => {
  const guarded = { httpGet: { ...HTTP.httpGet, httpHeaders: [{ name: 'Authorization', value: 'Bearer hunter2' }] } };
  expect(addsSecret(edit(HTTP, guarded))).toBe(true);
  expect(addsSecret(edit(guarded, { ...guarded, timeoutSeconds: 5 }))).toBe(false);
});

it('finds nothing missing once what was missing is written', () => {
  const handler = fc.constantFrom(HTTP, { httpGet: { path: '/live', port: 80 } }, { tcpSocket: { port: 80 } });
  const numbers = fc.record(
    { timeoutSeconds: fc.integer({ min: 1, max: 3 }), periodSeconds: fc.constantFrom(5, 10) },
    { requiredKeys: [] },
  );
  const probe = fc.option(fc.tuple(handler, numbers).map((parts) => Object.assign({}, ...parts)));
  fc.assert(
    fc.property(probe, probe, probe, (field, before, after) => {
      const edits = [edit(before, after)];
      const [missing] = missingFrom({ field }, edits);
      expect(hasEdits({ field }, edits, [])).toBe(!missing);
      expect(missingFrom({ field: missing ? missing.after : field }, edits)).toEqual([]);
    }),
    { seed: 17, numRuns: 500 },
  );
});
