import type { ClusterIdentity } from '../model/kubernetes/records';
import { OF_CLUSTER, type Database } from './database';

const DEFAULT_DAYS = 14;

/** For how many days a source's history is kept: as asked now, or else as stored with it. */
export function settleRetention(database: Database, cluster: ClusterIdentity, asked: number | undefined): number {
  return database.write(() => {
    const [longest = { days: DEFAULT_DAYS }] = database.all<{ days: number }>(
      `SELECT days FROM retention WHERE ${OF_CLUSTER} ORDER BY days DESC LIMIT 1`,
      cluster,
    );
    const row = { ...cluster, days: asked ?? longest.days };
    database.run(`UPDATE retention SET days = @days WHERE ${OF_CLUSTER} AND days IS NOT @days`, row);
    // Under each of its addresses, since a user who may not read its UID knows it by that alone.
    database.run(
      `INSERT INTO retention (cluster_uid, cluster_address, days) SELECT @uid, @address, @days
       WHERE NOT EXISTS (SELECT 1 FROM retention WHERE cluster_uid IS @uid AND cluster_address = @address)`,
      row,
    );
    return row.days;
  });
}
