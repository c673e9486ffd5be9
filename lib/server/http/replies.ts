import { HTTP_STATUS, isProbedeckError, ProbedeckError, type ErrorBody } from '../../model/errors';

export function jsonReply(body: unknown, status = 200): Response {
  return Response.json(body, { status, headers: { 'Cache-Control': 'no-store' } });
}

function unforeseen(error: unknown): ProbedeckError {
  console.error(error);
  return new ProbedeckError(
    'internal',
    'Probedeck failed on this request. Its terminal has the details: please report them.',
  );
}

export function errorReply(error: unknown): Response {
  const { code, message, details } = isProbedeckError(error) ? error : unforeseen(error);
  return jsonReply({ error: { code, message, ...details } } satisfies ErrorBody, HTTP_STATUS[code]);
}

/** Next takes only a whole address. */
export function redirectReply(address: string, cookies: string[] = []): Response {
  const headers = new Headers({ Location: address, 'Cache-Control': 'no-store' });
  for (const cookie of cookies) headers.append('Set-Cookie', cookie);
  return new Response(null, { status: 303, headers });
}
