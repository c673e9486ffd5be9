import type { SourceStatus } from '@/lib/model/api/status';
import type { Log } from '@/lib/log/log';

/** Logs what is new in each status: the first sync, an outage once, its end, and each gap once. */
export function statusReporter(log: Log): (status: SourceStatus) => void {
  let [troubled, wasSynced] = [false, false];
  const told = new Set<string>();
  return ({ name, problem, state, synced, gaps }) => {
    const fields = { context: name, state };
    if (problem && !troubled) log.warn(problem, fields);
    if (troubled && state === 'live') log.info(`The cluster "${name}" responds again.`, fields);
    if (synced && !wasSynced) log.note(`The first sync of "${name}" is complete.`, fields);
    troubled = state !== 'live' && (troubled || problem !== null);
    wasSynced = synced;
    for (const { code, message } of gaps) {
      if (!told.has(message)) log.warn(message, { ...fields, gap: code });
      told.add(message);
    }
  };
}
