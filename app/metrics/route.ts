import { ProbedeckError } from '@/lib/model/api/errors';
import { bearerOf } from '@/server/guard/token';
import { errorReply } from '@/server/error-reply';
import { isSameSecret } from '@/lib/auth/same-secret';
import { getRuntime } from '@/server/runtime';

/** It has a token of its own, which opens nothing else, and takes no other. */
export async function GET(request: Request): Promise<Response> {
  try {
    const { exporter } = getRuntime();
    if (!exporter)
      throw new ProbedeckError('not-found', 'Metrics are off. Set PROBEDECK_METRICS_TOKEN to turn them on.');
    if (!isSameSecret(bearerOf(request.headers), exporter.token))
      throw new ProbedeckError(
        'unauthenticated',
        'Send the value of PROBEDECK_METRICS_TOKEN as Authorization: Bearer.',
      );
    return await exporter.scrape();
  } catch (error) {
    return errorReply(error, request);
  }
}
