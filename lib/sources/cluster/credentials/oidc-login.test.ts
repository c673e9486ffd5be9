import { generateKeyPairSync } from 'node:crypto';
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { decodeJwt, UnsecuredJWT } from 'jose';
import Provider from 'oidc-provider';
import { describe, expect, it, vi } from 'vitest';
import { dump, load } from 'js-yaml';
import { clientOf } from '@/e2e/support/api-client';
import { serveWithChain } from '@/e2e/support/certificate-chain';
import { serve } from '@/e2e/support/prometheus';
import { tempTree } from '@/scripts/temp-tree';
import { onTestFinished } from '@/scripts/test-cleanup';

const SECRET = 'hunter2 & more';
const tokenUntil = (time) => new UnsecuredJWT({ sub: 'before' }).setExpirationTime(time).encode();

/** A real provider that rotates refresh tokens, and revokes the login if one is spent twice. */
async function startProvider(method) {
  const state = { grants: 0, beforeAnswer() {} };
  const { url, intermediate } = await serveWithChain((request, response) => {
    state.beforeAnswer();
    void provider.callback()(request, response);
  });
  const secret = method === 'none' ? undefined : SECRET;
  const provider = new Provider(url, {
    clients: [
      {
        client_id: 'kubectl',
        client_secret: secret,
        token_endpoint_auth_method: method,
        grant_types: ['authorization_code', 'refresh_token'],
        redirect_uris: ['http://127.0.0.1/'],
        id_token_signed_response_alg: 'ES256',
      },
    ],
    clientAuthMethods: [method],
    jwks: { keys: [generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ format: 'jwk' })] },
    cookies: { keys: ['a key'] },
    features: { devInteractions: { enabled: false } },
    rotateRefreshToken: true,
    ttl: { AccessToken: 600, Grant: 86_400, IdToken: 600, RefreshToken: 86_400 },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub }) }),
  }).on('grant.success', () => state.grants++);
  const grant = new provider.Grant({ accountId: 'ada', clientId: 'kubectl' });
  grant.addOIDCScope('openid');
  const client = await provider.Client.find('kubectl');
  const login = { accountId: 'ada', client, grantId: await grant.save(), scope: 'openid' };
  const config = {
    'idp-issuer-url': `${url}/`,
    'idp-certificate-authority-data': intermediate,
    'client-id': 'kubectl',
    'client-secret': secret,
    'id-token': tokenUntil('1 minute ago'),
    'refresh-token': await new provider.RefreshToken(login).save(),
  };
  return { state, config };
}

/** The cluster answers with the token that it was sent. */
async function setUp({ method = 'client_secret_basic', settings = {}, write = dump } = {}) {
  const { state, config } = await startProvider(method);
  const cluster = await serve(({ headers }, response) => response.end(headers.authorization?.split(' ')[1]));
  onTestFinished(cluster.stop);
  const text = write({
    'current-context': 'prod',
    contexts: [{ name: 'prod', context: { cluster: 'c', user: 'u' } }],
    clusters: [{ name: 'c', cluster: { server: cluster.url } }],
    users: [
      { name: 'other', user: { token: 'kept' } },
      { name: 'u', user: { 'auth-provider': { name: 'oidc', config: { ...config, ...settings } } } },
    ],
  });
  const path = join(tempTree({ config: text }), 'config');
  const stored = () => load(readFileSync(path, 'utf8')).users[1].user['auth-provider'].config;
  return { provider: state, config, path, text, stored };
}

const tokenSentBy = (client) => client.text({ path: '/version' });

function passAnHour() {
  vi.setSystemTime(Date.now() + 3_600_000);
  onTestFinished(() => void vi.useRealTimers());
}

describe('auth-provider: oidc', () => {
  it('sends an ID token that is still valid', async () => {
    const token = tokenUntil('1 hour');
    const { provider, path } = await setUp({ settings: { 'id-token': token } });
    expect(await tokenSentBy(clientOf(path))).toBe(token);
    expect(provider.grants).toBe(0);
  });

  it.each(['client_secret_basic', 'client_secret_post', 'none'])('refreshes as a client with %s', async (method) => {
    const { path } = await setUp({ method });
    expect(decodeJwt(await tokenSentBy(clientOf(path))).sub).toBe('ada');
  });

  it('saves the new tokens through a link, and keeps the rest of the file and its mode', async () => {
    const { config, path, text, stored } = await setUp({
      write: (file) => `# Mine\n${dump(file, { seqNoIndent: true, lineWidth: -1 })}`,
    });
    chmodSync(path, 0o640);
    const link = join(dirname(path), 'link');
    symlinkSync(path, link);
    const token = await tokenSentBy(clientOf(link));
    expect(stored()['refresh-token']).not.toBe(config['refresh-token']);
    expect(readFileSync(path, 'utf8')).toBe(
      text.replace(config['id-token'], token).replace(config['refresh-token'], stored()['refresh-token']),
    );
    expect([statSync(path).mode & 0o777, lstatSync(link).isSymbolicLink()]).toEqual([0o640, true]);
    expect(readdirSync(dirname(path))).toEqual(['config', 'link']);
  });

  it('leaves a file that is not valid UTF-8 as it is', async () => {
    const { path, text } = await setUp({ write: dump });
    const bytes = Buffer.from(`# Caf\u00e9\n${text}`, 'latin1');
    writeFileSync(path, bytes);
    expect(decodeJwt(await tokenSentBy(clientOf(path))).sub).toBe('ada');
    expect(readFileSync(path)).toEqual(bytes);
  });

  it('adds an ID token to a JSON file that has none', async () => {
    const { path } = await setUp({ settings: { 'id-token': undefined }, write: JSON.stringify });
    const token = await tokenSentBy(clientOf(path));
    expect(JSON.parse(readFileSync(path, 'utf8')).users[1].user['auth-provider'].config['id-token']).toBe(token);
  });

  it('refreshes once for the contexts that share a user, each time that the token expires', async () => {
    const { provider, path, stored } = await setUp();
    const clients = [clientOf(path), clientOf(path)];
    await Promise.all(clients.map(tokenSentBy));
    passAnHour();
    expect(await Promise.all(clients.map(tokenSentBy))).toEqual([stored()['id-token'], stored()['id-token']]);
    expect(provider.grants).toBe(2);
  });

  it('goes on from memory while the file is locked', async () => {
    const { provider, path, text } = await setUp();
    writeFileSync(`${path}.lock`, '');
    const client = clientOf(path);
    const first = await tokenSentBy(client);
    passAnHour();
    expect(await tokenSentBy(client)).not.toBe(first);
    expect([provider.grants, readFileSync(path, 'utf8')]).toEqual([2, text]);
    expect(readdirSync(dirname(path))).toEqual(['config', 'config.lock']);
  }, 30_000);

  it('leaves a login that was made meanwhile', async () => {
    const { provider, config, path, text, stored } = await setUp();
    provider.beforeAnswer = () => writeFileSync(path, text.replace(config['refresh-token'], 'newer'));
    await tokenSentBy(clientOf(path));
    expect(stored()['refresh-token']).toBe('newer');
  });

  it.each([
    [{ 'refresh-token': 'revoked' }, /the provider refused \(invalid_grant\), so log in again\.$/],
    [{ 'client-secret': 'wrong' }, /the provider refused \(invalid_client\), so log in again\.$/],
    [{ 'refresh-token': '' }, /has no refresh-token/],
    [{ 'client-id': '' }, /has no client-id/],
    [{ 'idp-certificate-authority-data': '' }, /its certificate is not signed/],
    [{ 'idp-issuer-url': 'no address' }, /is not an https URL/],
  ])('says why it cannot refresh with %j', async (settings, why) => {
    const { path, text } = await setUp({ settings });
    const error = await tokenSentBy(clientOf(path)).catch((error) => error);
    expect(error).toMatchObject({ code: 'login-expired', message: expect.stringMatching(why) });
    expect(readFileSync(path, 'utf8')).toBe(text);
  });
});
