import type { Account } from '@/lib/model/api/people';
import { getRuntime } from './runtime';
import type { Call } from './route';

/** For a page that the gate has let through. Null for whoever holds the token. */
export async function accountOf(headers: Headers): Promise<Account | null> {
  const { signIn } = getRuntime().guard;
  const session = await signIn?.sessionOf(headers).catch(() => null);
  return session ? { ...session.identity, canSignOut: Boolean(signIn?.pages) } : null;
}

/** For a reply that goes on for longer than the caller's session may. */
export async function endOfSession({ identity, request }: Call): Promise<AbortSignal | null> {
  const { signIn } = getRuntime().guard;
  return identity && signIn && (await signIn.sessionOf(request.headers)).ended;
}
