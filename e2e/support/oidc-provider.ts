import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';

export const CLIENT = { id: 'probedeck', secret: 'the client secret of the tests' };

// The package's own pages load a font from the internet.
const page = (body: string) => `<!doctype html><title>Provider</title><h1>Provider</h1>${body}`;
const LOGIN_PAGE = page(
  '<form method="post"><input name="account" aria-label="Account"><button>Log in</button></form>',
);

/** A real OpenID provider on loopback, for the Probedeck at `site`. It gives all claims but `sub` as userinfo. */
export async function startProvider(site: string, accounts: Record<string, object>) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: CLIENT.id,
        client_secret: CLIENT.secret,
        redirect_uris: [`${site}/auth/callback`],
        post_logout_redirect_uris: [`${site}/auth/signed-out`],
        id_token_signed_response_alg: 'ES256',
      },
    ],
    jwks: { keys: [generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ format: 'jwk' })] },
    cookies: { keys: ['a key'], long: { sameSite: 'lax' } },
    pkce: { required: () => true },
    claims: { email: ['email', 'email_verified'], profile: ['groups'] },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
    renderError: (context, { error }) => void (context.body = page(error)),
    features: {
      devInteractions: { enabled: false },
      rpInitiatedLogout: {
        logoutSource: (context, form) => {
          context.body = page(`${form}<button form="op.logoutForm" name="logout" value="yes">Log out</button>`);
        },
      },
    },
  });

  const answer = provider.callback();
  const state = { isDown: false };
  server.on('request', async (request, response) => {
    if (state.isDown) return response.writeHead(503).end();
    if (!request.url?.startsWith('/interaction/')) return answer(request, response);
    if (request.method === 'GET') return response.setHeader('Content-Type', 'text/html').end(LOGIN_PAGE);
    const accountId = new URLSearchParams(await text(request)).get('account') ?? '';
    if (!accounts[accountId])
      return provider.interactionFinished(request, response, {
        error: 'access_denied',
        error_description: `there is no ${accountId}`,
      });
    const grant = new provider.Grant({ accountId, clientId: CLIENT.id });
    grant.addOIDCScope('openid email profile');
    const consent = { grantId: await grant.save() };
    return provider.interactionFinished(request, response, { login: { accountId }, consent });
  });
  return Object.assign(state, { issuer, stop: () => server.close().closeAllConnections() });
}
