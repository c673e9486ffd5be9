import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { maskProbes, maskText } from './masking';
import { unmaskProbe } from './unmasking';

const exec = (...command) => ({ exec: { command } });
const http = (path, headers = {}) => ({
  httpGet: { port: 80, path, httpHeaders: Object.entries(headers).map(([name, value]) => ({ name, value })) },
});

const CURL_ARGUMENTS = [
  (secret) => ['-H', `Authorization: Bearer ${secret}`],
  (secret) => ['-H', `Cookie: id=${secret}`],
  (secret) => ['-u', `admin:${secret}`],
  (secret) => ['--pass', secret],
  (secret) => [`--token=${secret}`],
  (secret) => [`http://app:${secret}@db/`],
];
// Nothing but a secret has a Z in it.
const anySecret = fc.stringMatching(/^Z[a-z0-9]{3,12}Z$/);
const anySecretProbe = fc.oneof(
  fc.tuple(anySecret, anySecret).map(([a, b]) => http(`/healthz?token=${a}&full=1`, { 'X-Api-Key': b })),
  anySecret.map((secret) => exec('sh', '-c', `mysqladmin ping -p'${secret} ${secret}' && echo ok`)),
  anySecret.map((secret) => exec('redis-cli', '-a', `${secret} ${secret}`, 'ping')),
  anySecret.map((secret) => exec('mongosh', '-p', secret)),
  fc
    .array(fc.tuple(fc.constantFrom(...CURL_ARGUMENTS), anySecret), { minLength: 1, maxLength: 4 })
    .map((parts) => exec('curl', ...parts.flatMap(([words, secret]) => words(secret)))),
);

describe('maskProbes', () => {
  it('lets no secret through, and unmaskProbe gives back what was there', () => {
    fc.assert(
      fc.property(fc.record({ liveness: anySecretProbe, readiness: anySecretProbe }), (probes) => {
        const masked = maskProbes(probes);
        expect(JSON.stringify(masked)).not.toContain('Z');
        expect(unmaskProbe(masked.liveness, probes)).toEqual(probes.liveness);
        expect(unmaskProbe(masked.readiness, probes)).toEqual(probes.readiness);
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  it('hides each secret of a command, and nothing else', () => {
    const curl = (header, password) => exec('curl', '-H', `Authorization: ${header}`, '-u', `me:${password}`, 'db');
    expect(maskProbes({ liveness: curl('Bearer abc', 'hunter22'), startup: null })).toEqual({
      liveness: curl('[masked:liveness-1]', '[masked:liveness-2]'),
      startup: null,
    });
  });

  it('numbers a replaced secret anew, so that a diff shows it', () => {
    const earlier = { liveness: http('/?token=old', { Cookie: 'kept' }) };
    expect(maskProbes({ liveness: http('/?token=new', { Cookie: 'kept' }) }, earlier)).toEqual({
      liveness: http('/?token=[masked:liveness-3]', { Cookie: '[masked:liveness-2]' }),
    });
  });
});

describe('maskText', () => {
  it.each([
    ['as hunter22, with token=abc', ['hunter22'], 'as [masked], with token=[masked]'],
    ['as hunter22-admin', ['hunter22', 'hunter22-admin'], 'as [masked]'],
    ['as abcdef', ['abcd', 'cdef'], 'as [masked]'],
    ['password=hunter22', ['password'], '[masked]=[masked]'],
    ['1 of 1 on', ['1', 'on', ''], '1 of 1 on'],
  ])('strikes %j, knowing %j', (text, known, masked) => {
    expect(maskText(text, known)).toBe(masked);
  });

  it('strikes every secret of a long log that is full of them', () => {
    expect(maskText('token=abc\n'.repeat(20_000))).toBe('token=[masked]\n'.repeat(20_000));
  });
});
