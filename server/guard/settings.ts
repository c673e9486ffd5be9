import { randomBytes } from 'node:crypto';
import { ProbedeckError } from '@/lib/model/api/errors';
import type { Config } from '@/lib/config/config';
import { isLoopback } from '@/lib/model/text/host';
import type { SignIn } from '@/lib/auth/sign-in';
import type { Log, LogFormat } from '@/lib/log/log';
import { openSignIn } from '@/lib/auth/open-sign-in';
import { originOf } from '../http-server';

export interface GuardSettings {
  /** With sign-in, it is for scripts alone, and there may be none. */
  token: string | null;
  signIn: SignIn | null;
  /** The address or name that the server listens on. */
  host: string;
  port: number;
  /** The public address, behind a proxy. */
  url: URL | null;
}

interface GuardOptions {
  host: string;
  port: number;
  dataFolder: string;
  logFormat: LogFormat;
  log: Log;
}

/** A JSON log is kept and read by many, so a token that was made up here could not be shown to anybody. */
function makeToken(logFormat: LogFormat): string {
  if (logFormat === 'text') return randomBytes(24).toString('base64url');
  throw new ProbedeckError('bad-config', '--log-format json prints no token, so set PROBEDECK_TOKEN.');
}

/** Who is let in: those who sign in, or else whoever holds the token. Never everybody. */
export async function openGuard(config: Config, options: GuardOptions): Promise<GuardSettings> {
  const { host, port, dataFolder, logFormat, log } = options;
  const { url } = config;
  const origin = url ?? (isLoopback(host) ? new URL(originOf(host, port)) : null);
  const signIn = await openSignIn(config.signIn, { env: process.env, publicUrl: origin, dataFolder, log });
  // A secret that was made from a file ends in a line break, which no header can hold.
  const token = process.env.PROBEDECK_TOKEN?.trim() || (signIn ? null : makeToken(logFormat));
  return { token, signIn, host, port, url };
}

export function browserAddress({ token, signIn, host, port, url }: GuardSettings): string {
  const origin = url?.origin ?? originOf(host, port);
  return signIn || !token ? `${origin}/` : `${origin}/?token=${encodeURIComponent(token)}`;
}

export function startMessage(guard: GuardSettings, sourceName: string): string {
  const behind = guard.url ? `listens on ${originOf(guard.host, guard.port)} and ` : '';
  return `Probedeck ${behind}is showing ${sourceName} at ${browserAddress(guard)}`;
}

export function plainHttpWarning({ host, url, signIn }: GuardSettings): string | null {
  if (isLoopback(host) || url?.protocol === 'https:') return null;
  return `It listens on ${host} without TLS, so anyone who can watch that network can steal ${signIn ? 'a session' : 'the token'}.`;
}
