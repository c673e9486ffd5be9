import { setTimeout } from 'node:timers/promises';
import { openScratchDatabase, type Database } from '@/lib/history/database';
import { openDatabaseCopy } from '@/lib/history/database-copy';
import { ProbedeckError } from '@/lib/model/api/errors';
import { WHOLE_VIEW } from '@/lib/model/api/people';
import type { Gap, SourceStatus } from '@/lib/model/api/status';
import { loadConfig } from '@/lib/config/config';
import { Engine } from '@/lib/engine/engine';
import { openMetrics, openSource } from '@/lib/engine/open-source';
import { NothingRead } from '@/lib/sources/nothing-read';
import type { Source } from '@/lib/sources/source';
import type { MetricsFlags } from './metrics-flags';
import { toSourceOptions, type SourceFlags } from './source-flags';
import { printError } from './terminal';

/** How many failing containers' logs a command reads. */
export const MAX_LOGS = 200;
const POLL_INTERVAL_MS = 100;
const MAX_FAULT_MS = 20_000;

/** Fails immediately if the cluster has never responded. Otherwise the cluster gets time to recover from an error. */
async function waitUntilSynced(source: Source): Promise<SourceStatus> {
  for (let lastHealthyAt = Date.now(); ; await setTimeout(POLL_INTERVAL_MS)) {
    const status = source.status();
    if (!status.problem) lastHealthyAt = Date.now();
    else if (!source.identity() || Date.now() - lastHealthyAt > MAX_FAULT_MS)
      throw new ProbedeckError('unreachable', status.problem);
    if (status.synced && !status.problem) return status;
  }
}

/** Kubernetes lists a mistyped namespace as empty, so each empty one is looked up. */
async function findMissingNamespaces(empty: string[], source: Source): Promise<Gap[]> {
  const gaps: Gap[] = [];
  for (const name of empty) {
    const exists = await source.hasNamespace(name);
    if (exists === false)
      gaps.push({ code: 'unreadable', message: `There is no namespace ${name} in ${source.status().name}.` });
    if (exists === null) {
      const message = `No containers were found in namespace ${name}, and this user does not have permission to check that it exists.`;
      gaps.push({ code: 'forbidden', message });
    }
  }
  return gaps;
}

/** A copy of the history that a server has stored in this folder. */
export function historyIn(dataDir: string): Database {
  const database = openDatabaseCopy(dataDir);
  if (database) return database;
  throw new ProbedeckError('bad-source', `There is no history in ${dataDir}. "probedeck serve" stores it.`);
}

/**
 * Reads the whole source once, then calls `work`. Nothing is stored or changed.
 * `work` must report the `unread` gaps. The other gaps are printed here.
 * Throws NothingRead instead of giving an empty result, which would look healthy.
 */
export async function readOnce<Result>(
  flags: SourceFlags & MetricsFlags & { database?: Database | null },
  work: (engine: Engine, unread: Gap[]) => Promise<Result>,
): Promise<Result> {
  const config = await loadConfig(flags.config);
  const source = await openSource(toSourceOptions(flags), config);
  const engine = new Engine({
    source,
    config,
    database: flags.database ?? openScratchDatabase(),
    metrics: openMetrics(source, flags),
    readOnly: true,
    label: null,

    onError: printError,
  });
  engine.start();
  try {
    const { gaps } = await waitUntilSynced(source);
    const { containers, namespaces } = engine.status(WHOLE_VIEW);
    const empty = (flags.namespace ?? []).filter((name) => !namespaces.includes(name));
    const unread = [...source.unread(), ...(await findMissingNamespaces(empty, source))];
    if (containers === 0 && unread.length > 0 && source.status().kind === 'cluster') {
      const reasons = unread.map(({ message }) => message).join(' ');
      throw new NothingRead('forbidden', `${reasons} No container could be read.`, unread);
    }
    const reported = new Set(unread.map(({ message }) => message));
    for (const { message } of gaps) if (!reported.has(message)) printError(message);
    return await work(engine, unread);
  } finally {
    engine.stop();
  }
}
