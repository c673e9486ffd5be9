import { DAY_MS } from '../model/durations';
import type { Database } from './database';

/** Past this, the cluster is more likely gone than slow. Its work goes on whenever someone opens it. */
const WAITED_FOR_MS = 7 * DAY_MS;

/** The contexts through which a change or a batch was started that has not ended. */
export function unfinishedContexts(database: Database, now: number): string[] {
  const sql = `SELECT DISTINCT context FROM (
                 SELECT context, created_at FROM changes WHERE state IN ('rolling-out', 'stalled', 'watching')
                 UNION ALL SELECT context, created_at FROM batches WHERE state IN ('running', 'undoing'))
               WHERE context IS NOT NULL AND created_at > @since`;
  return database.all<{ context: string }>(sql, { since: now - WAITED_FOR_MS }).map(({ context }) => context);
}
