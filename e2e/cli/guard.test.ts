import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { request } from 'node:http';
import { dirname } from 'node:path';
import { text } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Probedeck } from '../support/probedeck';

const TOKEN = 'a fixed/token+1';
const BEARER = { Authorization: `Bearer ${TOKEN}` };
const CHANGE = JSON.stringify({ containerId: 'x', probes: {} });

function filesIn(folder, name) {
  const paths = readdirSync(new URL(`../../${folder}`, import.meta.url), { recursive: true });
  return paths.filter((path) => name.test(path));
}

const addressOf = (file) => `/${dirname(file).replace(/\[.*?\]/g, 'x')}`.replace('/.', '/');
const API_ROUTES = filesIn('app', /^api\/.*route\.ts$/).map(addressOf);
const PAGES = filesIn('app', /page\.tsx$/).map(addressOf);

const probedeck = new Probedeck();
// Containers set HOSTNAME, and Next would listen on it.
beforeAll(() => probedeck.launch(['--demo'], { env: { HOSTNAME: '127.0.0.2', PROBEDECK_TOKEN: TOKEN } }));
afterAll(() => probedeck.stop());

/** Not fetch, which would not send another Host, nor a path as it is written. */
async function send(path, headers = {}, body?, method = body === undefined ? 'GET' : 'POST') {
  const [response] = await once(
    request(probedeck.origin, { path, method, headers, agent: false }).end(body),
    'response',
  );
  const reply = await text(response.headers['content-encoding'] === 'gzip' ? response.pipe(createGunzip()) : response);
  const { error } = response.headers['content-type']?.includes('json') ? JSON.parse(reply) : {};
  return { status: response.statusCode, headers: response.headers, text: reply, error };
}

const signIn = (path = '/?') => send(`${path}token=${encodeURIComponent(TOKEN)}`);
const session = async () => ({ Cookie: (await signIn()).headers['set-cookie'][0].split(';')[0] });
const refusal = (status, code) => ({ status, error: { code, message: expect.any(String) } });

describe('the address', () => {
  it('is 127.0.0.1 alone, whatever HOSTNAME says', async () => {
    expect(probedeck.origin).toMatch(/^http:\/\/127\.0\.0\.1:/);
    await expect(fetch(`${probedeck.origin.replace('127.0.0.1', '127.0.0.2')}/healthz`)).rejects.toThrow();
  });

  it.each(['/', '/api/status', '/healthz'])('must be the Host of a request for %s', async (path) => {
    for (const Host of ['rebound.test', 'localhost.rebound.test', '127.0.0.1.rebound.test:80']) {
      const reply = await send(path, { ...BEARER, Host, 'X-Forwarded-Host': 'localhost' });
      expect(reply).toMatchObject(refusal(403, 'bad-host'));
    }
  });

  it('may be localhost on another port, as through a tunnel', async () => {
    const { status, headers } = await send(`/?token=${encodeURIComponent(TOKEN)}`, { Host: 'localhost:9999' });
    expect(status).toBe(303);
    expect(new URL(headers.location, 'http://localhost:9999').href).toBe('http://localhost:9999/');
  });
});

describe('the token', () => {
  it('becomes an HttpOnly cookie, and leaves the address', async () => {
    const { status, headers } = await signIn('/containers?q=cart&');
    expect(status).toBe(303);
    expect(new URL(headers.location, probedeck.origin).href).toBe(`${probedeck.origin}/containers?q=cart`);
    expect(headers['set-cookie']).toEqual([expect.stringMatching(/; HttpOnly; SameSite=/)]);
    expect((await send('/api/status', await session())).status).toBe(200);
  });

  it.each(API_ROUTES)('is needed for %s', async (path) => {
    expect(await send(path)).toMatchObject(refusal(401, 'unauthenticated'));
    expect(await send(path, { Origin: probedeck.origin }, '{}')).toMatchObject(refusal(401, 'unauthenticated'));
  });

  it('is needed for pages and assets', async () => {
    const [script] = /\/_next\/static\/[^"]+\.js/.exec((await send('/', BEARER)).text);
    for (const path of [...PAGES, script, '/icon.svg']) {
      expect([(await send(path)).status, (await send(path, BEARER)).status], path).toEqual([401, 200]);
    }
  });

  it('must be the right one, in the right place', async () => {
    const { Cookie } = await session();
    const replies = await Promise.all([
      send('/?token=wrong'),
      send('/?token='),
      signIn('/api/status?'),
      send('/api/status', { Authorization: 'Bearer wrong' }),
      send('/api/status', { Cookie: Cookie.replace(/=.*/, '=wrong') }),
    ]);
    expect(replies.map(({ status }) => status)).toEqual([401, 401, 401, 401, 401]);
  });

  it('does not open /metrics, which says how to turn it on', async () => {
    const { status, error } = await send('/metrics', BEARER);
    expect([status, error.message]).toEqual([404, expect.stringContaining('Set PROBEDECK_METRICS_TOKEN')]);
  });

  it.each(['/healthz', '/readyz'])('is not needed for %s', async (path) => {
    expect(await send(path)).toMatchObject({ status: 200, text: 'ok\n' });
  });
});

describe('a POST', () => {
  it.each([{}, { Origin: 'null' }, { Origin: 'https://other.test' }, { Origin: 'http://127.0.0.1:1' }])(
    'is refused with the cookie and %j',
    async (headers) => {
      const reply = await send('/api/changes', { ...(await session()), ...headers }, CHANGE);
      expect(reply).toMatchObject(refusal(403, 'bad-origin'));
    },
  );

  it('reaches its route with the cookie and its own Origin, or with the token and none', async () => {
    for (const headers of [{ ...(await session()), Origin: probedeck.origin }, BEARER]) {
      expect(await send('/api/changes', headers, CHANGE)).toMatchObject(refusal(403, 'read-only'));
    }
  });

  it.each([{}, { 'Transfer-Encoding': 'chunked' }])(
    'is refused and disconnected when it is too large, with %j',
    async (headers) => {
      const reply = await send(
        '/api/changes',
        { ...BEARER, Connection: 'keep-alive', ...headers },
        CHANGE.padEnd(256 * 1024 + 1),
      );
      expect(reply).toMatchObject({ ...refusal(413, 'too-large'), headers: { connection: 'close' } });
    },
  );
});

describe('every route', () => {
  const FINITE = API_ROUTES.filter((path) => path !== '/api/stream');
  const GUARDED = {
    'x-content-type-options': 'nosniff',
    'referrer-policy': 'same-origin',
    'cross-origin-opener-policy': 'same-origin',
    'cross-origin-resource-policy': 'same-origin',
    'content-security-policy': expect.stringMatching(/^default-src '(none|self)'.*frame-ancestors 'none'/),
    'cache-control': 'no-store',
  };

  it.each(FINITE)('refuses another Host or Origin at %s, with the security headers', async (path) => {
    const replies = [
      await send(path),
      await send(path, { ...BEARER, Host: 'rebound.test' }),
      await send(path, { ...(await session()), Origin: 'https://other.test' }),
    ];
    const codes = ['unauthenticated', 'bad-host', 'bad-origin'];
    expect(replies).toMatchObject(codes.map((code) => ({ error: { code }, headers: GUARDED })));
  });

  it.each(['/api/status', '/api/batches'])('answers %s with the security headers', async (path) => {
    expect(await send(path, await session())).toMatchObject({ status: 200, headers: GUARDED });
  });

  it.each([
    ['gzip, deflate', 'gzip'],
    ['zstd, GZIP;q=0.5', 'gzip'],
    ['identity', undefined],
    ['gzip;q=0', undefined],
    ['zstd, gzip; q=0.0', undefined],
  ])('answers Accept-Encoding: %s with %s', async (accepted, coding) => {
    const plain = await send('/api/containers', BEARER);
    const { headers, text } = await send('/api/containers', { ...BEARER, 'Accept-Encoding': accepted });
    expect([headers['content-encoding'], headers.vary, text]).toEqual([
      coding,
      expect.stringContaining('Accept-Encoding'),
      plain.text,
    ]);
  });
});

describe('a mistake', () => {
  it('in the method names those that the route has', async () => {
    expect(await send('/api/status', BEARER, '{}')).toMatchObject({ status: 405, headers: { allow: 'GET' } });
  });

  it.each(['{', 'null', '[]', '', '{"containerId": "x", "probes": {"liveness": {"timeout": 3}}}'])(
    'in the body %j gets the error envelope',
    async (body) => {
      expect(await send('/api/changes', BEARER, body)).toMatchObject(refusal(400, 'bad-request'));
    },
  );

  it.each([
    ['/api/containers?limit=0', 400, 'bad-request'],
    ['/api/containers?limit=many', 400, 'bad-request'],
    ['/api/containers?sort=colour', 400, 'bad-request'],
    ['/api/containers?cursor=%00', 400, 'bad-request'],
    ['/api/containers/%zz', 400, 'bad-request'],
    ['/api/containers/x', 404, 'not-found'],
    ['/api/changes/x', 404, 'not-found'],
    ['/api/pods', 404, 'not-found'],
  ])('in %s gets the error envelope', async (path, status, code) => {
    expect(await send(path, BEARER)).toMatchObject(refusal(status, code));
  });
});

describe('a HEAD request', () => {
  it.each(['/api/status', '/api/stream', '/healthz'])('for %s ends', async (path) => {
    expect((await fetch(probedeck.origin + path, { method: 'HEAD', headers: BEARER })).status).toBe(200);
  });
});

describe('a request to upgrade the connection', () => {
  it('passes the guard like any other', async () => {
    const upgrade = { Connection: 'Upgrade', Upgrade: 'h2c' };
    expect((await send('/api/status', BEARER)).status).toBe(200);
    expect((await send('/api/status', { ...BEARER, ...upgrade })).status).toBe(200);
    expect(await send('/api/status', upgrade)).toMatchObject(refusal(401, 'unauthenticated'));
  });
});

describe('a page', () => {
  it("runs only scripts that carry its response's own nonce", async () => {
    const [page, other] = await Promise.all([send('/', BEARER), send('/', BEARER)]);
    const policy = page.headers['content-security-policy'];
    expect(policy).toMatch(/default-src 'self'.*frame-ancestors 'none'/);
    expect(policy).not.toBe(other.headers['content-security-policy']);

    const [, nonce] = /script-src 'nonce-(\S+)'/.exec(policy);
    expect(page.text.match(/<script[^>]*>/g).filter((tag) => !tag.includes(`nonce="${nonce}"`))).toEqual([]);
  });
});

describe('the terminal', () => {
  it('holds only the address after all these requests', () => {
    expect(probedeck.output).toMatch(/^Probedeck is showing .*\n$/);
  });
});
