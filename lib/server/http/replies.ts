import { HTTP_STATUS, isProbedeckError, ProbedeckError, type ErrorBody } from '../../model/errors';
import type { LogFields } from '../log/log';
import { getRuntime } from '../runtime';

export function jsonReply(body: unknown, status = 200): Response {
  return Response.json(body, { status, headers: { 'Cache-Control': 'no-store' } });
}

/** Without the rest of the query, which may hold a token. */
function fieldsOf({ method, url }: Request): LogFields {
  const { pathname: path, searchParams } = new URL(url);
  return { context: searchParams.get('context') ?? getRuntime().decks.home.context, method, path };
}

function unforeseen(error: unknown, request?: Request): ProbedeckError {
  getRuntime().log.error('A request failed.', request && fieldsOf(request), error);
  return new ProbedeckError(
    'internal',
    'Probedeck failed on this request. Its log has the details: please report them.',
  );
}

export function errorReply(error: unknown, request?: Request): Response {
  const { code, message, details } = isProbedeckError(error) ? error : unforeseen(error, request);
  return jsonReply({ error: { code, message, ...details } } satisfies ErrorBody, HTTP_STATUS[code]);
}

/** Next takes only a whole address. */
export function redirectReply(address: string, cookies: string[] = []): Response {
  const headers = new Headers({ Location: address, 'Cache-Control': 'no-store' });
  for (const cookie of cookies) headers.append('Set-Cookie', cookie);
  return new Response(null, { status: 303, headers });
}
