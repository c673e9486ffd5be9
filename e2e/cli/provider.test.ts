import { describe, expect, it } from 'vitest';
import { newChallenge, Provider } from '../../lib/auth/oidc/provider';
import { onTestFinished } from '../../scripts/test-cleanup';
import { CLIENT, startProvider } from '../support/oidc-provider';
import { listen } from './fixtures';

const SITE = 'https://probedeck.example.com';
const SETTINGS = {
  prefix: 'p:',
  clientId: CLIENT.id,
  scopes: ['profile'],
  usernameClaim: 'sub',
  groupsClaim: 'groups',
};

/** Logs in as a browser would, and resolves to the address that the provider sends it back to. */
async function logIn(address: URL): Promise<URL> {
  const cookies: string[] = [];
  while (address.origin !== SITE) {
    const form = address.pathname.startsWith('/interaction/') && { method: 'POST', body: 'account=ann' };
    const { headers } = await fetch(address, { ...form, redirect: 'manual', headers: { Cookie: cookies.join('; ') } });
    cookies.unshift(...headers.getSetCookie().map((line) => line.split(';')[0]));
    address = new URL(headers.get('location'), address);
  }
  return address;
}

describe('the OpenID provider', () => {
  it("gives an identity only for the attempt's own state, nonce and verifier, and only once", async () => {
    const { issuer, stop } = await startProvider(SITE, { ann: { groups: ['sre'] } });
    onTestFinished(stop);
    const provider = new Provider({ ...SETTINGS, issuer }, CLIENT.secret);
    const challenge = newChallenge();
    const newAnswer = async () => logIn(await provider.signInAddress(challenge, new URL('/auth/callback', SITE)));

    for (const [part, reason] of Object.entries({ state: '"state"', nonce: '"nonce"', verifier: 'invalid_grant' })) {
      const other = { ...challenge, [part]: newChallenge()[part] };
      await expect(provider.redeem(other, await newAnswer())).rejects.toThrow(reason);
    }
    const answer = await newAnswer();
    const mistaken = new Provider({ ...SETTINGS, issuer }, 'another secret');
    await expect(mistaken.redeem(challenge, answer)).rejects.toThrow('PROBEDECK_OIDC_CLIENT_SECRET');
    expect((await provider.redeem(challenge, answer)).identity).toEqual({ name: 'p:ann', groups: ['p:sre'] });
    await expect(provider.redeem(challenge, answer)).rejects.toThrow('invalid_grant');
  });

  it('is given up on when it does not answer', async () => {
    const provider = new Provider({ ...SETTINGS, issuer: `http://127.0.0.1:${await listen()}` }, 'secret', 0.05);
    await expect(provider.check()).rejects.toThrow('it did not respond in time');
  });
});
