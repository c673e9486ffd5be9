import { readFileSync } from 'node:fs';
import { unescape } from 'node:querystring';
import { ProbedeckError } from '../../model/api/errors';

/** The file comes first. A password in the URL comes before the variable. */
export interface SecretSources {
  file?: string;
  variable?: string;
}

export interface PrometheusAccess {
  password?: SecretSources;
  token?: SecretSources;
  tenant?: string;
}

export interface Login {
  headers: Record<string, string>;
  /** To mask in the server's messages. */
  secrets: string[];
}

/** `fetch` would refuse anything else in an error that quotes it. */
const HEADER_WORD = /^[!-~]+$/;

function mistake(message: string): ProbedeckError {
  return new ProbedeckError('bad-source', message);
}

/** A secret that was made from a file often ends in a line break. Spaces may be part of it. */
function withoutLineBreak(text: string): string {
  return text.replace(/\r?\n$/, '');
}

/** No message repeats the path, in case the secret was given in its place. */
function readSecret(file: string, flag: string): string {
  let secret: string;
  try {
    secret = withoutLineBreak(readFileSync(file, 'utf8'));
  } catch (error) {
    throw mistake(`The file that ${flag} names cannot be read (${(error as NodeJS.ErrnoException).code}).`);
  }
  if (!secret) throw mistake(`The file that ${flag} names is empty.`);
  return secret;
}

function basicLogin(url: URL, { file, variable = '' }: SecretSources): Login | null {
  const user = unescape(url.username);
  const password =
    file === undefined
      ? unescape(url.password) || withoutLineBreak(variable)
      : readSecret(file, '--prometheus-password-file');
  if (!user && !password) return null;
  if (!user && !url.password)
    throw mistake('Prometheus has a password but no user. Put the user in its URL: https://USER@metrics.example.com.');
  const encoded = Buffer.from(`${user}:${password}`).toString('base64');
  return { headers: { Authorization: `Basic ${encoded}` }, secrets: [encoded, user, password] };
}

function bearerLogin({ file, variable }: SecretSources): Login | null {
  const token = (file === undefined ? variable : readSecret(file, '--prometheus-token-file'))?.trim();
  if (file === undefined && !token) return null;
  if (!token || !HEADER_WORD.test(token))
    throw mistake('The token for Prometheus must be one word of ASCII characters, without "Bearer" before it.');
  return { headers: { Authorization: `Bearer ${token}` }, secrets: [token] };
}

/** Mimir and Cortex read the first, and Thanos the second. */
function tenantHeaders(tenant: string | undefined): Login['headers'] {
  if (tenant === undefined) return {};
  if (!HEADER_WORD.test(tenant)) throw mistake('--prometheus-tenant must be one word of ASCII characters.');
  return { 'X-Scope-OrgID': tenant, 'THANOS-TENANT': tenant };
}

/** Called for each query, so that a secret can be replaced in its file while the server runs. */
export function readLogin(url: URL, { password = {}, token = {}, tenant }: PrometheusAccess): Login {
  const [basic, bearer] = [basicLogin(url, password), bearerLogin(token)];
  if (basic && bearer) throw mistake('Prometheus has both a user and a token. Give only one of them.');
  const login = basic ?? bearer;
  return { headers: { ...login?.headers, ...tenantHeaders(tenant) }, secrets: login?.secrets ?? [] };
}
