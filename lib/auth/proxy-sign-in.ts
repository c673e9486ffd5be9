import { ProbedeckError } from '../model/api/errors';
import type { ProxySettings } from '../config/sign-in-settings';
import { isSameSecret } from './same-secret';
import { refusal, toIdentity } from './identity';
import type { Session, SignIn } from './sign-in';

const SECRET_HEADER = 'X-Probedeck-Proxy-Secret';

/** A header's bytes arrive as one character each, and proxies send UTF-8. */
function readText(headers: Headers, name: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(
      Buffer.from(headers.get(name) ?? '', 'latin1'),
    );
  } catch {
    throw refusal(`the proxy's ${name} header is not UTF-8`);
  }
}

/** Trusts an authenticating proxy's headers, in requests that carry its secret. */
export function proxySignIn({ userHeader, groupsHeader, ...naming }: ProxySettings, secret: string): SignIn {
  async function sessionOf(headers: Headers): Promise<Session> {
    if (!isSameSecret(headers.get(SECRET_HEADER), secret)) {
      const message = `Open Probedeck through its sign-in proxy, which must send the correct ${SECRET_HEADER} header.`;
      throw new ProbedeckError('unauthenticated', message);
    }
    const user = readText(headers, userHeader);
    if (!user)
      throw new ProbedeckError(
        'unauthenticated',
        `The proxy sent no user name in ${userHeader}. Sign in at the proxy.`,
      );
    // That is how two such headers arrive: the proxy's own, and one that it let through.
    if (user.includes(',')) throw refusal(`the proxy's ${userHeader} header has more than one name`);
    const groups = readText(headers, groupsHeader)
      .split(',')
      .map((group) => group.trim())
      .filter(Boolean);
    return { identity: toIdentity(naming, user, groups), ended: null };
  }
  return { sessionOf, pages: null };
}
