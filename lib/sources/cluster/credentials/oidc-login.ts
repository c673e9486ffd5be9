import { decodeJwt } from 'jose';
import type { ClusterConfig } from '../kubeconfig/kubeconfig';
import type { OidcEntry } from '../kubeconfig/kubeconfig-file';
import { refreshTokens, type OidcTokens } from './oidc-refresh';
import { saveTokens } from './save-tokens';

interface Renewal {
  /** The refresh token that the kubeconfig held. It still does if it cannot be written. */
  stored: string | undefined;
  newest: Promise<OidcTokens>;
}

/** By user. Contexts may share one, and a provider may revoke the login if a refresh token is spent twice. */
const renewals = new Map<string, Renewal>();

/** Zero if it is not a JWT. */
export function expiryOfIdToken(token: string | undefined): number {
  try {
    return (decodeJwt(token ?? '').exp ?? 0) * 1000;
  } catch {
    return 0;
  }
}

/** The ID token of a user with `auth-provider: oidc`, refreshed unless it lasts beyond `until`. */
export async function idTokenOf(config: ClusterConfig, entry: OidcEntry, until: number): Promise<string | undefined> {
  const lasts = (tokens: OidcTokens): boolean => expiryOfIdToken(tokens['id-token']) > until;
  if (lasts(entry)) return entry['id-token'];

  const key = JSON.stringify([config.userFile, config.userName, entry['idp-issuer-url']]);
  const stored = entry['refresh-token'];
  const known = renewals.get(key);
  const before = known && known.stored === stored ? known.newest : Promise.resolve(entry);
  const renewal = before.then(async (tokens) => {
    if (lasts(tokens)) return tokens;
    const renewed = await refreshTokens({ ...entry, ...tokens });
    // A file that cannot be written, such as a mounted Secret, leaves the new tokens to this process alone.
    await saveTokens(config, stored, renewed).catch(() => {});
    return renewed;
  });
  renewals.set(key, { stored, newest: renewal.catch(() => before) });
  return (await renewal)['id-token'];
}
