import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { tempTree } from '@/scripts/temp-tree';
import { loadConfig } from '../config/config';
import { openSignIn } from './open-sign-in';

const STRONG = 'x'.repeat(32);
const OIDC = 'signIn: {oidc: {issuer: "https://127.0.0.1:1", clientId: a}}';
const CLIENT_SECRET = { PROBEDECK_OIDC_CLIENT_SECRET: 'a' };

async function open(text, env, publicUrl = new URL('https://probedeck.example.com')) {
  const { signIn } = await loadConfig(join(tempTree({ file: text }), 'file'), {});
  return openSignIn(signIn, { env, publicUrl });
}

describe('sign-in', () => {
  it.each([
    ['signIn:', {}, 'signIn: it needs exactly one of oidc and proxy'],
    ['signIn: {prefix: "a:"}', {}, 'exactly one'],
    ['signIn: {proxy: {}, oidc: {issuer: "https://example.com", clientId: a}}', {}, 'exactly one'],
    ['signin: {proxy: {}}', {}, '"signin"'],
    ['signIn: {proxy: {}, prefix: ""}', {}, 'signIn.prefix'],
    ['signIn: {proxy: {}, prefix: sys}', {}, 'signIn.prefix'],
    ['signIn: {proxy: {}, prefix: "system:team:"}', {}, 'signIn.prefix'],
    ['signIn: {proxy: {userHeader: "a b"}}', {}, 'the name of a header'],
    ['signIn: {oidc: {issuer: "http://example.com", clientId: a}}', {}, 'signIn.oidc.issuer: it must be an https'],
    ['signIn: {oidc: {issuer: "https://example.com"}}', {}, 'signIn.oidc.clientId: it is missing'],
    ['url: https://example.com/probedeck', {}, 'url: it must be an http or https address with no path'],
    ['signIn: {proxy: {}}', {}, 'needs PROBEDECK_PROXY_SECRET'],
    ['signIn: {proxy: {}}', { PROBEDECK_PROXY_SECRET: STRONG.slice(1) }, '32 ASCII characters'],
    [OIDC, {}, 'needs PROBEDECK_OIDC_CLIENT_SECRET'],
    [OIDC, { ...CLIENT_SECRET, PROBEDECK_SESSION_SECRET: 'short' }, 'needs PROBEDECK_SESSION_SECRET'],
    ['', { PROBEDECK_PROXY_SECRET: STRONG }, 'has no signIn.proxy'],
    ['', CLIENT_SECRET, 'has no signIn.oidc'],
  ])('does not open with %j and %j', async (text, env, reason) => {
    await expect(open(text, env)).rejects.toThrow(reason);
  });

  it('needs the public address for a provider', async () => {
    await expect(open(OIDC, CLIENT_SECRET, null)).rejects.toThrow('--url');
  });
});
