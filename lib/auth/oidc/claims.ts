import type { Identity } from '../../model/api/people';
import type { OidcSettings } from '../../config/sign-in-settings';
import { refusal, toIdentity } from '../identity';

export type Claims = Record<string, unknown>;
type Settings = Pick<OidcSettings, 'prefix' | 'groups' | 'usernameClaim' | 'groupsClaim'>;

/** Many providers keep the ID token small, and give the rest at their userinfo endpoint. */
export function needsUserInfo({ usernameClaim, groupsClaim }: Settings, claims: Claims): boolean {
  const needed = [usernameClaim, groupsClaim, ...(usernameClaim === 'email' ? ['email_verified'] : [])];
  return needed.some((claim) => claims[claim] === undefined);
}

function userOf({ usernameClaim }: Settings, sources: Claims[]): string {
  const user = sources.find((claims) => claims[usernameClaim] !== undefined)?.[usernameClaim];
  if (typeof user !== 'string')
    throw refusal(`the provider sent no "${usernameClaim}" claim as text (see signIn.oidc.scopes and usernameClaim)`);
  if (usernameClaim !== 'email') return user;
  // Where anybody may type in an address, an unverified one would be a way to somebody else's permissions.
  const verified = sources.find((claims) => claims.email === user && 'email_verified' in claims)?.email_verified;
  if (verified === true || verified === 'true') return user;
  throw refusal('the provider does not say that your email address is verified');
}

function groupsOf({ groupsClaim }: Settings, sources: Claims[]): string[] {
  const groups = [sources.find((claims) => claims[groupsClaim] !== undefined)?.[groupsClaim] ?? []].flat();
  if (groups.every((group) => typeof group === 'string')) return groups;
  throw refusal(`the provider's "${groupsClaim}" claim is not a list of names`);
}

/** For each claim, the first source that has it counts. */
export function identityFrom(settings: Settings, sources: Claims[]): Identity {
  return toIdentity(settings, userOf(settings, sources), groupsOf(settings, sources));
}
