import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { CLUSTER, storedChange } from '@/fixtures/changes';
import { workload } from '@/fixtures/manifests';
import { copyInto } from '@/fixtures/old-database';
import { DAY, NOW } from '@/fixtures/scenes';
import { tempTree } from '../../../scripts/temp-tree';
import { ChangeStore } from '../../history/change-store';
import { openDatabase } from '../../history/database';
import { MIGRATIONS } from '../../history/migrations';
import { findOrAddSeries } from '../../history/series';
import { loadConfig } from '../../config/config';
import { Engine } from '../engine';
import { openSource } from '../open-source';

const config = await loadConfig(undefined, { XDG_CONFIG_HOME: '/nonexistent' });
const OTHER = { uid: 'other', address: 'other' };
const AGES = [1, 20, 80, 400];

let folder;
beforeEach(() => {
  folder = tempTree();
  vi.useFakeTimers({ now: NOW });
});
afterEach(() => void vi.useRealTimers());

function using(work, migrations) {
  const database = openDatabase(folder, migrations);
  try {
    return work(database);
  } finally {
    database.close();
  }
}

/** A termination and a saved log of each age. */
function fill(cluster) {
  using((database) => {
    const series = findOrAddSeries(database, { cluster, container: 'web' });
    const changes = new ChangeStore(database);
    changes.save(storedChange({}, { id: cluster.uid, cluster, state: 'undone' }));
    for (const days of AGES) {
      const at = NOW - days * DAY * 1000;
      const columns = 'series, at, pod_uid, pod, lifetime, exit_code, ended_by, certain';
      database.run(`INSERT INTO terminations (${columns}) VALUES (@series, @at, 'uid', @pod, 5, 1, 'exit', 1)`, {
        series,
        at,
        pod: cluster.uid,
      });
      changes.saveLog(cluster.uid, { uid: `uid-${days}`, name: cluster.uid }, at, 'last words');
    }
  });
}

function expectKept({ uid: pod }, ages) {
  for (const table of ['terminations', 'logs']) {
    const rows = using((database) =>
      database.all(`SELECT at FROM ${table} WHERE pod = @pod ORDER BY at DESC`, { pod }),
    );
    expect(rows.map(({ at }) => (NOW - at) / DAY / 1000)).toEqual(ages);
  }
}

/** Like a real one, it learns which cluster it is only after it has started. */
function clusterSource(cluster) {
  let identity = null;
  return {
    key: 'key',
    context: 'prod',
    start: () => void setTimeout(() => (identity = cluster), 50),
    stop() {},
    status: () => ({ kind: 'cluster', state: identity ? 'live' : 'connecting', synced: Boolean(identity), gaps: [] }),
    identity: () => identity,
    now: Date.now,
    watches: () => true,
    seesEvents: () => true,
    healthChecks: () => [],
  };
}

async function serve(source, { forMs = 5000, ...options } = {}) {
  const database = openDatabase(folder);
  const onError = vi.fn();
  const engine = new Engine({
    source,
    config,
    database,
    metrics: null,
    readOnly: true,
    label: null,
    onError,
    ...options,
  });
  engine.start();
  await vi.advanceTimersByTimeAsync(forMs);
  engine.stop();
  database.close();
  expect(onError).not.toHaveBeenCalled();
}

describe('retention', () => {
  it.each([undefined, 1])(
    'of a cluster is untouched by a server of files with --history-days %s',
    async (historyDays) => {
      fill(CLUSTER);
      const files = [join(tempTree({ 'x.yaml': JSON.stringify(workload('Deployment', 'web')) }), 'x.yaml')];
      await serve(await openSource({ files, namespaces: [] }, config), { historyDays });
      expectKept(CLUSTER, AGES);
    },
  );

  it.each([false, true])(
    'is 14 days for a new source, and prunes no other (a sharesDatabase: %s)',
    async (sharesDatabase) => {
      fill(CLUSTER);
      fill(OTHER);
      await serve(clusterSource(CLUSTER), { sharesDatabase });
      expectKept(CLUSTER, [1]);
      expectKept(OTHER, AGES);
    },
  );

  it('stays with the source, however briefly it was served, and shrinks only when asked', async () => {
    await serve(clusterSource(CLUSTER), { historyDays: 90, forMs: 100 });
    fill(CLUSTER);
    for (const cluster of [CLUSTER, { ...CLUSTER, address: 'moved' }, { ...CLUSTER, uid: null }]) {
      await serve(clusterSource(cluster));
      expectKept(CLUSTER, [1, 20, 80]);
    }
    await serve(clusterSource(CLUSTER), { historyDays: 30 });
    expectKept(CLUSTER, [1, 20]);
  });

  it('is not known for a file of version 6, which loses nothing until it is asked', async () => {
    fill(CLUSTER);
    using((current) => {
      folder = tempTree();
      using((old) => copyInto(old, current), MIGRATIONS.slice(0, 6));
    });
    await serve(clusterSource(CLUSTER));
    await serve(clusterSource(CLUSTER));
    expectKept(CLUSTER, AGES);
    await serve(clusterSource(CLUSTER), { historyDays: 90 });
    expectKept(CLUSTER, [1, 20, 80]);
  });
});
