import { randomBytes } from 'node:crypto';
import type { Config } from '@/lib/server/config/config';
import { isLoopback } from '@/lib/server/http/addresses';
import type { GuardSettings } from '@/lib/server/http/guard';
import { openSignIn } from '@/lib/server/sign-in/open-sign-in';
import { complain } from './terminal';
import { originOf } from './web-server';

/** Who is let in: those who sign in, or else whoever holds the token. Never everybody. */
export async function openGuard(
  { url, signIn: settings }: Config,
  { host, port, dataFolder }: { host: string; port: number; dataFolder: string },
): Promise<GuardSettings> {
  const site = url ?? (isLoopback(host) ? new URL(originOf(host, port)) : null);
  const signIn = await openSignIn(settings, { env: process.env, site, dataFolder, onProblem: complain });
  const token = process.env.PROBEDECK_TOKEN || (signIn ? null : randomBytes(24).toString('base64url'));
  return { token, signIn, host, port, url };
}

/** The address to open in a browser. */
export function entranceOf({ token, signIn, host, port, url }: GuardSettings): string {
  const origin = url?.origin ?? originOf(host, port);
  return signIn || !token ? `${origin}/` : `${origin}/?token=${encodeURIComponent(token)}`;
}

export function greetingOf(guard: GuardSettings, sourceName: string): string {
  const behind = guard.url ? `listens on ${originOf(guard.host, guard.port)} and ` : '';
  return `Probedeck ${behind}is showing ${sourceName} at ${entranceOf(guard)}`;
}

export function exposureOf({ host, url, signIn }: GuardSettings): string | null {
  if (isLoopback(host) || url?.protocol === 'https:') return null;
  return `It listens on ${host} without TLS, so anyone who can watch that network can take ${signIn ? 'a session' : 'the token'}.`;
}
