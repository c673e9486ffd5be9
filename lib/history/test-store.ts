import type { ClusterIdentity } from '../model/kubernetes/records';
import type { ProbeTest } from '../model/probe/probe-test';
import { OF_CLUSTER, type Database } from './database';

export interface StoredTest {
  /** As a series names it. */
  container: string;
  /** What ran when it was made. A test of another build says nothing of this one. */
  build: string;
  test: ProbeTest;
}

/** Probe tests, which are masked before they get here. */
export class TestStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Newest first. */
  all(cluster: ClusterIdentity): StoredTest[] {
    const sql = `SELECT container, build, test FROM probe_tests WHERE ${OF_CLUSTER} ORDER BY seq DESC`;
    return this.#database
      .all<Record<keyof StoredTest, string>>(sql, cluster)
      .map((row) => ({ ...row, test: JSON.parse(row.test) as ProbeTest }));
  }

  /** Keeps only the newest `kept` of that container. A command's output is left out: masking cannot know every secret. */
  save(cluster: ClusterIdentity, { container, build, test }: StoredTest, kept: number): void {
    const row = {
      id: test.id,
      container,
      build,
      started_at: Date.parse(test.startedAt),
      test: JSON.stringify({ ...test, output: undefined }),
    };
    this.#database.write(() => {
      this.#database.upsert('probe_tests', 'id', {
        ...row,
        cluster_uid: cluster.uid,
        cluster_address: cluster.address,
      });
      this.#database.run(
        `DELETE FROM probe_tests WHERE seq IN (
           SELECT seq FROM probe_tests WHERE container = @container AND ${OF_CLUSTER}
           ORDER BY seq DESC LIMIT -1 OFFSET @kept)`,
        { ...cluster, container, kept },
      );
    });
  }

  removeUpTo(cluster: ClusterIdentity, time: number): void {
    this.#database.run(`DELETE FROM probe_tests WHERE started_at <= @time AND ${OF_CLUSTER}`, { ...cluster, time });
  }
}
