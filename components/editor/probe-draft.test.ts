import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { anyProbe, HTTP_PROBE } from '@/fixtures/manifests';
import { fromDraft, toDraft } from './probe-draft';

const typed = (probe, fields) => fromDraft({ ...toDraft(probe), ...fields }, probe);

describe('a draft', () => {
  it('gives back the probe it was made from, unknown fields and all, but for what was typed', () => {
    fc.assert(
      fc.property(anyProbe, (probe) => {
        expect(typed(probe, {})).toStrictEqual(probe);
        expect(typed(probe, { timeoutSeconds: '9' })).toStrictEqual({ ...probe, timeoutSeconds: 9 });
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it.each([
    [' 5 ', 5],
    ['0', 0],
    ['-1.5', -1.5],
    ['5s', '5s'],
    ['0x10', '0x10'],
    [' ', undefined],
  ])('reads a typed %j as %j', (periodSeconds, value) => {
    expect(typed({ ...HTTP_PROBE, periodSeconds: 2 }, { periodSeconds }).periodSeconds).toBe(value);
  });

  it('carries the port to another handler, and leaves nothing of the old one', () => {
    expect(typed({ ...HTTP_PROBE, future: 1 }, { handler: 'grpc' })).toStrictEqual({ grpc: { port: 8080 }, future: 1 });
  });

  it.each([
    [{ httpGet: { port: 80, protocol: 'HTTP2' } }, { protocol: 'HTTP1' }],
    [{ grpc: { port: 80, mode: 'TLS' } }, { mode: 'Plaintext' }],
  ])('keeps and edits the newer field of %j', (probe, field) => {
    expect(typed(probe, {})).toStrictEqual(probe);
    expect(Object.values(typed(probe, field))).toEqual([{ port: 80, ...field }]);
  });

  it('removes a field that is emptied', () => {
    const probe = { httpGet: { port: 80, host: 'db', httpHeaders: [{ name: 'A', value: 'b' }] } };
    expect(typed(probe, { host: '', headers: [] })).toStrictEqual({ httpGet: { port: 80 } });
  });

  it('takes blank arguments alone for no command', () => {
    expect(typed(HTTP_PROBE, { handler: 'exec', command: [''] })).toEqual({ exec: { command: [] } });
  });
});
