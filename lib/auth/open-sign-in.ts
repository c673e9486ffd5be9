import { ProbedeckError } from '../model/api/errors';
import type { SignInSettings } from '../config/sign-in-settings';
import type { Log } from '../log/log';
import { proxySignIn } from './proxy-sign-in';
import type { SignIn } from './sign-in';

const MIN_SECRET_LENGTH = 32;
const METHOD_OF_SECRET = {
  PROBEDECK_PROXY_SECRET: 'proxy',
  PROBEDECK_OIDC_CLIENT_SECRET: 'oidc',
  PROBEDECK_SESSION_SECRET: 'oidc',
};

type Env = NodeJS.Dict<string>;

export interface SignInOptions {
  env: Env;
  /** The origin that browsers use, if it is known. */
  publicUrl: URL | null;
  dataFolder: string;
  log: Log;
}

function badConfig(message: string): ProbedeckError {
  return new ProbedeckError('bad-config', message);
}

/** Trimmed, since a secret that was made from a file ends in a line break. */
function strongSecret(env: Env, name: keyof typeof METHOD_OF_SECRET): string {
  const secret = env[name]?.trim() ?? '';
  if (secret.length >= MIN_SECRET_LENGTH && /^[ -~]+$/.test(secret)) return secret;
  throw badConfig(
    `Sign-in needs ${name} to have at least ${MIN_SECRET_LENGTH} ASCII characters: generate one with "openssl rand -hex 32".`,
  );
}

/** Whoever set one believes that sign-in is on. */
function refuseStraySecrets(env: Env, chosen: string | undefined): void {
  for (const [name, method] of Object.entries(METHOD_OF_SECRET)) {
    if (env[name] && method !== chosen)
      throw badConfig(`${name} is set, but the config file has no signIn.${method}. Add that, or unset it.`);
  }
}

/** Null when there is no sign-in. It throws when the settings are incomplete. */
export async function openSignIn(
  settings: SignInSettings | null,
  { env, publicUrl, ...rest }: SignInOptions,
): Promise<SignIn | null> {
  refuseStraySecrets(env, settings?.method);
  if (!settings) return null;
  if (settings.method === 'proxy') return proxySignIn(settings, strongSecret(env, 'PROBEDECK_PROXY_SECRET'));

  const clientSecret = env.PROBEDECK_OIDC_CLIENT_SECRET?.trim();
  if (!clientSecret)
    throw badConfig('Sign-in needs PROBEDECK_OIDC_CLIENT_SECRET: your provider gives it with the client id.');
  if (!publicUrl)
    throw badConfig('Sign-in needs the address that the provider sends people back to: give it with --url.');
  const sessionSecret = env.PROBEDECK_SESSION_SECRET ? strongSecret(env, 'PROBEDECK_SESSION_SECRET') : null;
  const { openOidc } = await import('./oidc/open-oidc');
  return openOidc(settings, { publicUrl, clientSecret, sessionSecret, ...rest });
}
