import { HTTP_STATUS, isProbedeckError, ProbedeckError, type ErrorBody } from '../../model/errors';
import { getRuntime } from '../runtime';

export function jsonReply(body: unknown, status = 200): Response {
  return Response.json(body, { status, headers: { 'Cache-Control': 'no-store' } });
}

function unforeseen(error: unknown, request?: Request): ProbedeckError {
  // Without the query, which may hold a token.
  const fields = request && { method: request.method, path: new URL(request.url).pathname };
  getRuntime().log.error('A request failed.', fields, error);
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
