import type { HttpHeader } from '../probe/probe';

// A name is a secret's when it ends in one of these: DB_PASSWORD and apiKey do, TOKEN_FILE does not.

/** A person chose it, so it may hold any character, spaces too. */
export const PASSWORD_NAME = String.raw`(?:pass(?:word|wd|phrase|code)?|pwd?|secret)(?:_?\d{1,2})?`;
export const TOKEN_NAME = String.raw`(?:token|credentials?|creds|auth|key|signature|sig|session(?:[-_]?id)?|dsn|jwt|bearer|cookie)`;
export const SECRET_NAME = `(?:${PASSWORD_NAME}|${TOKEN_NAME})`;

const SENSITIVE = new RegExp(SECRET_NAME, 'i');
const PLAIN_HEADERS = /^(host|accept(-\w+)?|user-agent|content-type|connection|cache-control|x-forwarded-\w+)$/i;

export function hasSensitiveWord(name: string): boolean {
  return SENSITIVE.test(name);
}

/** A header is taken for a secret unless its name is known, or its value is a mere word. */
export function isSecretHeader({ name, value }: HttpHeader): boolean {
  if (value === '' || PLAIN_HEADERS.test(name)) return false;
  return hasSensitiveWord(name) || !/^([A-Za-z][a-z-]{0,15}|\d{1,4})$/.test(value);
}
