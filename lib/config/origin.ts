export const ORIGIN_ADVICE = 'an http or https address with no path, such as https://probedeck.example.com';

export function parseOrigin(text: string): URL | null {
  const url = URL.parse(text);
  return url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/` ? url : null;
}
