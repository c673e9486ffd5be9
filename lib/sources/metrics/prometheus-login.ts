import { readFileSync } from 'node:fs';
import { unescape } from 'node:querystring';
import { ProbedeckError } from '../../model/api/errors';

/** A password in the URL comes after the file, and before the variable. */
export interface PasswordSources {
  file?: string;
  variable?: string;
}

export interface Login {
  authorization: string;
  /** To mask in the server's messages. */
  secrets: string[];
}

/** A secret that was made from a file often ends in a line break. Spaces may be part of it. */
function withoutLineBreak(text: string): string {
  return text.replace(/\r?\n$/, '');
}

/** No message repeats the path, in case the password was given in its place. */
function readPassword(file: string): string {
  let password: string;
  try {
    password = withoutLineBreak(readFileSync(file, 'utf8'));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new ProbedeckError('bad-source', `The file that --prometheus-password-file names cannot be read (${code}).`);
  }
  if (!password) throw new ProbedeckError('bad-source', 'The file that --prometheus-password-file names is empty.');
  return password;
}

/** Called for each query, so that a password can be replaced in its file while the server runs. */
export function readLogin(url: URL, { file, variable = '' }: PasswordSources): Login | null {
  const user = unescape(url.username);
  const password = file === undefined ? unescape(url.password) || withoutLineBreak(variable) : readPassword(file);
  if (!user && !password) return null;
  if (!user && !url.password) {
    const message = 'Prometheus has a password but no user. Put the user in its URL: https://USER@metrics.example.com.';
    throw new ProbedeckError('bad-source', message);
  }
  const encoded = Buffer.from(`${user}:${password}`).toString('base64');
  return { authorization: `Basic ${encoded}`, secrets: [encoded, user, password] };
}
