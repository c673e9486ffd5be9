import type { Database, Statement } from 'better-sqlite3';
import type { ClusterIdentity } from '../model/records';
import { OF_CLUSTER } from './database';

/** One container of one cluster. It goes by name, so that its history outlives a redeploy. */
export interface SeriesName {
  cluster: ClusterIdentity;
  container: string;
}

export class SeriesIndex {
  readonly #find: Statement<[object], number>;
  readonly #add: Statement<[object]>;

  constructor(database: Database) {
    this.#find = database
      .prepare<[object], number>(`SELECT id FROM series WHERE container = @container AND ${OF_CLUSTER}`)
      .pluck();
    this.#add = database.prepare(
      'INSERT INTO series (cluster_uid, cluster_address, container) VALUES (@uid, @address, @container)',
    );
  }

  find({ cluster, container }: SeriesName): number | undefined {
    return this.#find.get({ ...cluster, container });
  }

  findOrAdd(name: SeriesName): number {
    return this.find(name) ?? Number(this.#add.run({ ...name.cluster, container: name.container }).lastInsertRowid);
  }
}
