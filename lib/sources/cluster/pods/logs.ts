import { isProbedeckError } from '../../../model/api/errors';
import type { Termination } from '../../../model/kubernetes/records';
import type { Replica } from '../../../model/kubernetes/workload';
import { PODS } from '../../kinds';
import type { LogOf, RawLog } from '../../source';
import type { ApiClient } from '../client/api-client';
import { hasStatus } from '../client/api-error';
import { objectPath } from '../client/api-paths';

const TAIL_LINES = 200;
const MAX_TAIL_BYTES = 2 ** 20;
/** A status gives its times in whole seconds. */
const ROUNDING_MS = 1000;

interface LogQuery {
  previous?: boolean;
  timestamps?: boolean;
}

/** Null where the kubelet has no such log, which it sometimes says with status 200. */
async function readLog(client: ApiClient, { pod, spec }: Replica, query: LogQuery = {}): Promise<string | null> {
  try {
    const text = await client.text({
      path: `${objectPath(PODS, pod.ref)}/log`,
      query: { ...query, container: spec.name, tailLines: TAIL_LINES, limitBytes: MAX_TAIL_BYTES },
    });
    return /^(unable to retrieve container logs|failed to try resolving symlinks)/.test(text) ? null : text;
  } catch (error) {
    if (hasStatus(error, 400, 404)) return null;
    throw error;
  }
}

/** Until the next instance starts, the one that ended is the current one. The status may show the new one late. */
async function readUnlessReplaced(
  client: ApiClient,
  replica: Replica,
  { finishedAt }: Termination,
): Promise<string | null> {
  const stamped = await readLog(client, replica, { timestamps: true });
  if (!stamped) return stamped;
  const firstAt = Date.parse(stamped.slice(0, stamped.indexOf(' ')));
  if (finishedAt !== null && firstAt >= finishedAt + ROUNDING_MS) return null;
  return stamped
    .split('\n')
    .map((line) => line.slice(line.indexOf(' ') + 1))
    .join('\n');
}

async function readEnded(client: ApiClient, replica: Replica, termination: Termination): Promise<string | null> {
  const previous = (): Promise<string | null> => readLog(client, replica, { previous: true });
  const current = (): Promise<string | null> => readUnlessReplaced(client, replica, termination);
  if (replica.status?.state === 'running') return previous();
  if (replica.status?.state === 'waiting') return (await previous()) ?? current();
  const text = await current();
  // An empty log may be that of a successor which has yet to write.
  return text || ((await previous()) ?? text);
}

async function readPrevious(client: ApiClient, replica: Replica): Promise<RawLog> {
  const termination = replica.status?.termination;
  if (!termination) return { text: null, note: 'This container has not terminated yet, so it has no previous log.' };
  const text = await readEnded(client, replica, termination);
  return text === null
    ? { text, note: 'The node no longer has the log of the terminated container.' }
    : { text, note: null };
}

async function readCurrent(client: ApiClient, replica: Replica): Promise<RawLog> {
  const text = await readLog(client, replica);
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
