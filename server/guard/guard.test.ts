import { describe, expect, it } from 'vitest';
import { proxySignIn } from '@/lib/auth/proxy-sign-in';
import { guard } from './guard';

const SITE = 'https://probedeck.example.com';
const BY_TOKEN = { token: 'token', signIn: null, host: '0.0.0.0', port: 4466, url: new URL(SITE) };
const signIn = proxySignIn({ prefix: 'p:', userHeader: 'User', groupsHeader: 'Groups' }, 'secret');
const BY_PROXY = { ...BY_TOKEN, signIn };
const PROXIED = { 'X-Probedeck-Proxy-Secret': 'secret', User: 'ann' };

const request = (path, headers = {}, method = 'GET') =>
  new Request(`http://localhost${path}`, { method, headers: { Host: 'probedeck.example.com', ...headers } });
const statusOf = async (settings, ...asked) => (await guard(settings, request(...asked)))?.status ?? 'passes';
const authenticate = async (...asked) => (await guard(...asked)).identity;

describe('behind a TLS proxy', () => {
  it('the token becomes a Secure cookie at the public address, and a plain one through a tunnel', async () => {
    const { headers } = await guard(BY_TOKEN, request('/audit?token=token'));
    expect([headers.get('location'), headers.get('set-cookie')]).toEqual([
      `${SITE}/audit`,
      expect.stringMatching(/; Secure$/),
    ]);
    const tunnel = await guard(BY_TOKEN, request('/?token=token', { Host: 'localhost:9' }));
    expect(tunnel.headers.get('location')).toBe('http://localhost:9/');
    expect(tunnel.headers.get('set-cookie')).not.toContain('Secure');
  });

  it.each([
    ['/healthz', '192.0.2.7:4466', 'passes'],
    ['/readyz', '[2001:db8::7]:4466', 'passes'],
    ['/metrics', '192.0.2.7:4466', 'passes'],
    ['/metrics', 'probedeck.tools.svc', 'passes'],
    ['/metrics/more', '192.0.2.7:4466', 401],
    ['/api/status', '192.0.2.7:4466', 401],
    ['/healthz', 'other.example.com', 403],
  ])('%s at %s: %s', async (path, Host, status) => {
    expect(await statusOf(BY_PROXY, path, { Host })).toBe(status);
  });

  it.each([
    [{ Origin: SITE }, 'passes'],
    [{ Origin: SITE, Host: '127.0.0.1:4466' }, 'passes'],
    [{ Origin: SITE.replace('https', 'http') }, 403],
    [{ Origin: `${SITE}:8443` }, 403],
    [{}, 403],
  ])('a POST with %j: %s', async (headers, status) => {
    expect(await statusOf(BY_PROXY, '/api/changes', { ...PROXIED, ...headers }, 'POST')).toBe(status);
  });
});

describe("a proxy's headers", () => {
  it('name the person, in UTF-8', async () => {
    const headers = { ...PROXIED, User: Buffer.from('zoë').toString('latin1'), Groups: 'sre, dev,' };
    expect(await authenticate(BY_PROXY, request('/', headers))).toEqual({ name: 'p:zoë', groups: ['p:sre', 'p:dev'] });
  });

  it('count for nothing unless they are configured', async () => {
    expect(await statusOf(BY_TOKEN, '/api/status', { ...PROXIED, 'X-Forwarded-User': 'ann' })).toBe(401);
  });

  it.each([
    [{ User: 'ann' }, 401],
    [{ ...PROXIED, 'X-Probedeck-Proxy-Secret': 'secre' }, 401],
    [{ ...PROXIED, User: '' }, 401],
    [{ ...PROXIED, User: 'ann, bob' }, 403],
    [{ ...PROXIED, User: 'zo\xeb' }, 403],
    [{ ...PROXIED, Groups: 'system:masters' }, 403],
  ])('%j get %i, as JSON from the API and as a page elsewhere', async (headers, status) => {
    const replies = await Promise.all(['/api/status', '/'].map((path) => guard(BY_PROXY, request(path, headers))));
    expect(replies.map((reply) => [reply.status, reply.headers.get('content-type')])).toEqual([
      [status, 'application/json'],
      [status, 'text/html; charset=utf-8'],
    ]);
  });
});

describe('with sign-in, the token', () => {
  it('serves scripts, and no browser', async () => {
    expect(await authenticate(BY_PROXY, request('/api/changes', { Authorization: 'Bearer token' }, 'POST'))).toBeNull();
    const Cookie = (await guard(BY_TOKEN, request('/?token=token'))).headers.get('set-cookie').split(';')[0];
    expect(await statusOf(BY_TOKEN, '/', { Cookie })).toBe('passes');
    expect(await statusOf(BY_PROXY, '/?token=token', { Cookie })).toBe(401);
  });

  it.each([{}, { Authorization: 'Bearer ' }, { Authorization: 'Bearer null' }])(
    'is not %j when none is set',
    async (headers) => {
      expect(await statusOf({ ...BY_PROXY, token: null }, '/api/status', headers)).toBe(401);
    },
  );
});
