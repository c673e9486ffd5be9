import { isProbedeckError } from '../../model/errors';
import type { Replica } from '../../model/workload';
import { PODS } from '../kinds';
import type { LogOf, RawLog } from '../source';
import type { ApiClient } from './api-client';
import { hasStatus } from './api-error';
import { objectPath } from './api-paths';

const TAIL_LINES = 200;
const LARGEST_TAIL_BYTES = 2 ** 20;

/** Null where the kubelet has no such log, which it sometimes says with status 200. */
async function readLog(client: ApiClient, { pod, spec }: Replica, previous: boolean): Promise<string | null> {
  try {
    const text = await client.text({
      path: `${objectPath(PODS, pod.ref)}/log`,
      query: { container: spec.name, previous, tailLines: TAIL_LINES, limitBytes: LARGEST_TAIL_BYTES },
    });
    return /^(unable to retrieve container logs|failed to try resolving symlinks)/.test(text) ? null : text;
  } catch (error) {
    if (hasStatus(error, 400, 404)) return null;
    throw error;
  }
}

async function readPrevious(client: ApiClient, replica: Replica): Promise<RawLog> {
  const { status } = replica;
  if (!status?.termination) return { text: null, note: 'This container has not ended yet, so it has no previous log.' };
  // Until the next instance starts, the one that ended is still the current one, and "previous" is an older one.
  const text =
    (status.state === 'terminated' ? null : await readLog(client, replica, true)) ??
    (status.state === 'running' ? null : await readLog(client, replica, false));
  return text === null
    ? { text, note: 'The node no longer has the log of the instance that ended.' }
    : { text, note: null };
}

async function readCurrent(client: ApiClient, replica: Replica): Promise<RawLog> {
  const text = await readLog(client, replica, false);
  return text === null ? { text, note: 'The node has no log of this container.' } : { text, note: null };
}

export async function readLogTail(client: ApiClient, replica: Replica, of: LogOf): Promise<RawLog> {
  try {
    return await (of === 'previous' ? readPrevious : readCurrent)(client, replica);
  } catch (error) {
    if (isProbedeckError(error, 'cannot-impersonate')) return { text: null, note: error.message };
    if (!hasStatus(error, 403)) throw error;
    return { text: null, note: `You may not read logs (pods/log) in ${replica.pod.ref.namespace}.` };
  }
}
