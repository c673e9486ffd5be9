import { Agent, fetch, ProxyAgent, type RequestInit } from 'undici';
import * as z from 'zod';
import { ProbedeckError } from '../../../model/api/errors';
import { isLoopback } from '../../../model/text/host';
import { networkReason } from '../client/api-error';
import { readNamedFile } from '../kubeconfig/kubeconfig';
import type { OidcEntry } from '../kubeconfig/kubeconfig-file';
import { proxyFromEnvironment } from '../kubeconfig/proxy-url';

// kubectl's two requests. The client library's own refresh always throws, and openid-client refuses replies that
// kubectl takes, after the refresh token has been spent. The API server is the one to verify the ID token.

const TIME_LIMIT_MS = 30_000;

export type OidcTokens = Pick<OidcEntry, 'id-token' | 'refresh-token'>;

const replySchema = z
  .object({
    token_endpoint: z.string().nullish(),
    id_token: z.string().nullish(),
    refresh_token: z.string().nullish(),
    // Only OAuth's code is quoted, since a description may repeat the token.
    error: z
      .string()
      .regex(/^[a-z_]{1,40}$/)
      .optional()
      .catch(undefined),
  })
  .catch({});

type Reply = z.infer<typeof replySchema> & { status: number };

function failure(why: string): ProbedeckError {
  return new ProbedeckError('login-expired', `The OIDC login could not be renewed: ${why}.`);
}

async function ask(entry: OidcEntry, address: string, request: RequestInit = {}): Promise<Reply> {
  const url = URL.parse(address);
  if (!url || !(url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url.hostname))))
    throw failure("the provider's address is not an https URL");
  const { 'idp-certificate-authority-data': data, 'idp-certificate-authority': path } = entry;
  const ca = data ? Buffer.from(data, 'base64').toString() : path && readNamedFile(path);
  const tls = ca ? { ca, allowPartialTrustChain: true } : {};
  const uri = proxyFromEnvironment(url, process.env);
  const dispatcher = uri ? new ProxyAgent({ uri, requestTls: tls }) : new Agent({ connect: tls });
  try {
    const response = await fetch(url, { ...request, dispatcher, signal: AbortSignal.timeout(TIME_LIMIT_MS) });
    return { ...replySchema.parse(await response.json().catch(() => null)), status: response.status };
  } catch (error) {
    const { name, cause } = error as Error;
    const why = networkReason(name === 'TimeoutError' ? { code: 'ETIMEDOUT' } : cause) ?? 'the connection failed';
    throw failure(`cannot reach ${url.origin} (${why})`);
  } finally {
    await dispatcher.destroy();
  }
}

/** Spends the entry's refresh token. */
export async function refreshTokens(entry: OidcEntry): Promise<OidcTokens> {
  const { 'idp-issuer-url': issuer, 'client-id': id, 'client-secret': secret, 'refresh-token': token } = entry;
  if (!token) throw failure('the kubeconfig has no refresh-token, so log in again');
  if (!issuer || !id) throw failure(`the kubeconfig has no ${issuer ? 'client-id' : 'idp-issuer-url'}`);
  const discovery = await ask(entry, `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`);
  const endpoint = discovery.token_endpoint;
  if (!endpoint) throw failure(`idp-issuer-url names no token endpoint (HTTP ${discovery.status})`);

  const post = (fields: Record<string, string>, headers = {}): Promise<Reply> => {
    const body = new URLSearchParams({ grant_type: 'refresh_token', refresh_token: token, ...fields });
    return ask(entry, endpoint, { method: 'POST', headers, body, redirect: 'manual' });
  };
  // Providers differ in where they want the client's secret, so kubectl tries the header and then the body.
  const basic = btoa(`${encodeURIComponent(id)}:${encodeURIComponent(secret ?? '')}`);
  let reply = await post({}, { Authorization: `Basic ${basic}` });
  if (reply.status >= 400 && reply.error !== 'invalid_grant')
    reply = await post({ client_id: id, ...(secret && { client_secret: secret }) });

  if (reply.id_token) return { 'id-token': reply.id_token, 'refresh-token': reply.refresh_token || token };
  if (reply.status >= 500) throw failure(`the provider returned an error (HTTP ${reply.status})`);
  const what = reply.status < 300 ? 'sent no ID token' : `refused (${reply.error ?? `HTTP ${reply.status}`})`;
  throw failure(`the provider ${what}, so log in again`);
}
