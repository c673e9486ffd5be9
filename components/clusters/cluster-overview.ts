import type { ContainerPage } from '@/lib/model/api/container';
import { messageOf } from '@/lib/model/api/errors';
import type { Status } from '@/lib/model/api/status';
import { getFrom } from '../api/client';
import { Lane } from './lane';

const TROUBLES_SHOWN = 10;

// A browser allows six connections to a host. With the tab's own stream these take four, so there is no stream for
// each cluster. One that does not answer at once moves over to the slow lane, and holds up none that does.
const QUICK = { lane: new Lane(2), timeoutMs: 1500 };
const SLOW = { lane: new Lane(1), timeoutMs: 10_000 };

/** `slow` says in which lane the next overview begins. */
export type ClusterOverview = { slow: boolean } & ({ status: Status; troubled: ContainerPage } | { failure: string });

/** Null if the answer does not come in time. */
function attempt(
  context: string,
  { lane, timeoutMs }: typeof QUICK,
  cancelled: AbortSignal,
): Promise<ClusterOverview | null> {
  return lane.run(async () => {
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

/** A cluster's state and its worst troubles, or why they cannot be had. It never rejects. */
export async function fetchOverview(
  context: string,
  last: ClusterOverview | undefined,
  signal: AbortSignal,
): Promise<ClusterOverview> {
  const quick = last?.slow ? null : await attempt(context, QUICK, signal);
  const failure = `There was no answer in ${SLOW.timeoutMs / 1000} s.`;
  return quick ?? (await attempt(context, SLOW, signal)) ?? { failure, slow: true };
}
