import { homedir } from 'node:os';
import { join } from 'node:path';

/** Where the platform keeps an application's own data. */
export function defaultDataFolder({ env, platform }: Pick<NodeJS.Process, 'env' | 'platform'> = process): string {
  if (env.XDG_DATA_HOME) return join(env.XDG_DATA_HOME, 'probedeck');
  if (platform === 'win32' && env.LOCALAPPDATA) return join(env.LOCALAPPDATA, 'probedeck');
  return join(
    homedir(),
    ...(platform === 'darwin' ? ['Library', 'Application Support'] : ['.local', 'share']),
    'probedeck',
  );
}
