export const ORIGIN_ADVICE = 'an http or https address with no path, such as https://probedeck.example.com';

export function parseOrigin(text: string): URL | null {
  const url = URL.parse(text);
  return url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/` ? url : null;
}

/** Takes a name or an address, the latter with or without brackets. */
export function isLoopback(host: string): boolean {
  return /^(?:localhost|127(?:\.\d+){3}|::1|\[::1\])$/.test(host);
}
