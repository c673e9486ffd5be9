import { jsonReply } from '@/lib/http/replies';
import type { LogFields } from '@/lib/log/log';
import { HTTP_STATUS, isProbedeckError, ProbedeckError, type ErrorBody } from '@/lib/model/api/errors';
import { getRuntime } from './runtime';

/** Without the rest of the query, which may hold a token. */
function fieldsOf({ method, url }: Request): LogFields {
  const { pathname: path, searchParams } = new URL(url);
  return { context: searchParams.get('context') ?? getRuntime().engines.home.context, method, path };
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
