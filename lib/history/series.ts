import type { ClusterIdentity } from '../model/kubernetes/records';
import { OF_CLUSTER, type Database } from './database';

/** One container of one cluster. It goes by name, so that its history outlives a redeploy. */
export interface SeriesName {
  cluster: ClusterIdentity;
  container: string;
}

export function findSeries(database: Database, { cluster, container }: SeriesName): number | null {
  const sql = `SELECT id FROM series WHERE container = @container AND ${OF_CLUSTER}`;
  return database.all<{ id: number }>(sql, { ...cluster, container })[0]?.id ?? null;
}

export function findOrAddSeries(database: Database, name: SeriesName): number | null {
  const found = findSeries(database, name);
  if (found !== null) return found;
  const sql = 'INSERT INTO series (cluster_uid, cluster_address, container) VALUES (@uid, @address, @container)';
  database.run(sql, { ...name.cluster, container: name.container });
  return findSeries(database, name);
}
