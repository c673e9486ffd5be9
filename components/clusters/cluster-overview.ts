import pLimit from 'p-limit';
import type { ContainerPage } from '@/lib/model/api/container';
import { messageOf } from '@/lib/model/api/errors';
import type { Status } from '@/lib/model/api/status';
import { getFrom } from '../api/client';

const TROUBLES_SHOWN = 10;

// A browser allows six connections to a host. With the tab's own stream these take four, so there is no stream for
// each cluster. A slow cluster moves to the slow queue, so that it does not delay the others.
const QUICK = { limit: pLimit(2), timeoutMs: 1500 };
const SLOW = { limit: pLimit(1), timeoutMs: 10_000 };

/** `slow` chooses the queue for the next request. */
export type ClusterOverview = { slow: boolean } & ({ status: Status; troubled: ContainerPage } | { failure: string });

/** Null if the request times out. */
function attempt(
  context: string,
  { limit, timeoutMs }: typeof QUICK,
  cancelled: AbortSignal,
): Promise<ClusterOverview | null> {
  return limit(async () => {
    const startedAt = Date.now();
    const wasSlow = (): boolean => Date.now() - startedAt > QUICK.timeoutMs;
    const timeout = AbortSignal.timeout(timeoutMs);
    const signal = AbortSignal.any([cancelled, timeout]);
    try {
      const status = await getFrom<Status>(context, 'status', signal);
      const query = { trouble: 'any', sort: 'harm', limit: TROUBLES_SHOWN };
      const troubled = await getFrom<ContainerPage>(context, 'containers', signal, query);
      return { status, troubled, slow: wasSlow() };
    } catch (error) {
      return timeout.aborted ? null : { failure: messageOf(error), slow: wasSlow() };
    }
  });
}

/** A cluster's state and its worst failing containers, or why they could not be loaded. It never rejects. */
export async function fetchOverview(
  context: string,
  last: ClusterOverview | undefined,
  signal: AbortSignal,
): Promise<ClusterOverview> {
  const quick = last?.slow ? null : await attempt(context, QUICK, signal);
  const failure = `The request timed out after ${SLOW.timeoutMs / 1000} s.`;
  return quick ?? (await attempt(context, SLOW, signal)) ?? { failure, slow: true };
}
