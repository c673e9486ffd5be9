const SECRET = 'the-proxy-secret-of-the-tests-0123456789';

/** Options for a Probedeck that believes a proxy. Its token still works, as a script's. */
export const BEHIND_PROXY = {
  config: { signIn: { proxy: {} } },
  env: { PROBEDECK_PROXY_SECRET: SECRET, PROBEDECK_TOKEN: 'the-token-of-the-tests' },
};

/** What that proxy would add to a request. The cluster sees each name with `probedeck:` before it. */
export function proxyHeaders(user: string, groups: string[] = []): Record<string, string> {
  const bytesOf = (text: string): string => Buffer.from(text).toString('latin1');
  return {
    'X-Probedeck-Proxy-Secret': SECRET,
    'X-Forwarded-User': bytesOf(user),
    'X-Forwarded-Groups': bytesOf(groups.join(',')),
  };
}
