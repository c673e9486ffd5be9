import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { messageOf } from '../../model/api/errors';
import type { OidcSettings } from '../../config/sign-in-settings';
import type { Log } from '../../log/log';
import { HOUR_MS } from '../../model/durations';
import type { SignIn } from '../sign-in';
import { PendingSignIns } from './pending-sign-ins';
import { Cookies } from './cookies';
import { OidcSignIn } from './oidc-sign-in';
import { Provider } from './provider';
import { Seal } from './seal';
import { SessionFiles } from './session-files';
import { Sessions } from './sessions';

export interface OidcOptions {
  publicUrl: URL;
  clientSecret: string;
  /** With none, sessions end when the server does. */
  sessionSecret: string | null;
  dataFolder: string;
  log: Log;
}

/** It does not wait for the provider: one that is down must not keep out those who have a session. */
export async function openOidc(settings: OidcSettings, options: OidcOptions): Promise<SignIn> {
  const { publicUrl, clientSecret, sessionSecret, dataFolder, log } = options;
  // A session that began under other settings might carry names that these would not give.
  const secret = JSON.stringify([sessionSecret ?? randomBytes(32).toString('hex'), settings]);
  const files = new SessionFiles(join(dataFolder, 'sessions'), new Seal(secret, 'stored session'), log);
  const sessions = new Sessions(sessionSecret ? files : null);
  await sessions.restore();

  const provider = new Provider(settings, clientSecret);
  provider.check().catch((error: unknown) => log.warn(`${messageOf(error)} Each sign-in will try it again.`));
  const cookies = new Cookies(publicUrl);
  return new OidcSignIn({
    publicUrl,
    sessionMs: settings.sessionHours * HOUR_MS,
    provider,
    sessions,
    pendingSignIns: new PendingSignIns(cookies, new Seal(secret, 'attempt')),
    cookies,
    seal: new Seal(secret, 'session cookie'),
    log,
  });
}
