import { chmodSync, cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { copyInto } from '@/fixtures/old-database';
import { ADA, openFileEngine } from '@/fixtures/file-engine';
import { deploymentText } from '@/fixtures/files';
import { tempTree } from '../../../scripts/temp-tree';
import { openDatabase } from '../../history/database';
import { MIGRATIONS } from '../../history/migrations';
import { workloadKey } from '../../inventory/identity';
import { shortfallOf } from '../../model/api/batch';

const WEB = deploymentText('web');
const ENVIRONMENTS = { 'prod/web.yaml': WEB, 'staging/web.yaml': WEB };
const RAISE = { liveness: { timeoutSeconds: 3 } };
const RAISED = WEB.replace('010', '3');

const changesOf = (engine, containerId) => engine.changes.list(ADA, { containerId, limit: 10 }).changes;

describe("a file's row", () => {
  it('keeps its id, its changes and its file when a namesake turns up before it', async () => {
    const root = tempTree(ENVIRONMENTS);
    const { engine, rows, edit, read } = await openFileEngine(root);
    const [prod, staging] = rows();
    const change = await edit(prod.id, RAISE);
    cpSync(join(root, 'prod'), join(root, 'dev'), { recursive: true });
    await expect.poll(rows, { timeout: 20_000 }).toHaveLength(3);
    expect(rows()).toMatchObject([
      { file: 'dev/web.yaml' },
      { file: 'prod/web.yaml', id: prod.id },
      { file: 'staging/web.yaml', id: staging.id },
    ]);
    expect(rows().map(({ id }) => changesOf(engine, id))).toMatchObject([
      [],
      [{ id: change.id, target: { file: 'prod/web.yaml' }, steps: [{ containerId: prod.id }] }],
      [],
    ]);
    await edit(prod.id, { liveness: { timeoutSeconds: 4 } });
    expect(['dev/web.yaml', 'prod/web.yaml'].map(read)).toEqual([RAISED, WEB.replace('010', '4')]);
  });

  it('is gone with its file, and not handed to a namesake', async () => {
    const root = tempTree(ENVIRONMENTS);
    const [prod, staging] = (await openFileEngine(root)).rows();
    rmSync(join(root, 'prod'), { recursive: true });
    const { rows, edit } = await openFileEngine(root);
    expect(rows()).toMatchObject([{ id: staging.id }]);
    await expect(edit(prod.id, RAISE)).rejects.toMatchObject({ code: 'not-found' });
  });

  it('has the dumped pods of its workload', async () => {
    const owner = { apiVersion: 'apps/v1', kind: 'ReplicaSet', name: 'web-5d4', uid: 'gone', controller: true };
    const metadata = { name: 'web-5d4-x', uid: 'p', labels: { 'pod-template-hash': '5d4' }, ownerReferences: [owner] };
    const pod = { apiVersion: 'v1', kind: 'Pod', metadata, spec: { containers: [{ name: 'app', image: 'app:1' }] } };
    const { rows } = await openFileEngine(tempTree({ ...ENVIRONMENTS, 'staging/pods.json': JSON.stringify(pod) }));
    expect(rows().map(({ pods }) => pods.total)).toEqual([0, 1]);
  });

  it("borrows no template from another environment's Deployment", async () => {
    const rollout = `{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: canary},
      spec: {workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}`;
    const files = { ...ENVIRONMENTS, 'staging/rollout.yaml': rollout, 'dev/rollout.yaml': rollout };
    const { rows, edit, read } = await openFileEngine(tempTree(files));
    expect(rows().map(({ file }) => file)).toEqual(['staging/rollout.yaml', 'prod/web.yaml']);
    await edit(rows()[0].id, RAISE);
    expect(Object.keys(ENVIRONMENTS).map(read)).toEqual([WEB, RAISED]);
  });
});

describe('what version 6 stored of files', () => {
  /** It named the file of each namesake but the first, and nothing else. */
  function asVersion6(json) {
    return JSON.stringify(JSON.parse(json), (_, value) =>
      value?.copy
        ? { ...value, copy: value.file === 'prod/web.yaml' ? undefined : value.file, file: undefined }
        : value,
    );
  }

  it('still belongs to its rows, beside a new namesake, and can be undone', async () => {
    const root = tempTree(ENVIRONMENTS);
    const first = await openFileEngine(root);
    const { id } = await first.submitBatch({ type: 'set', probes: RAISE });
    const { items } = await first.finish(id);
    const { database, source, index } = first.engine.internals;
    const series = first.rows().map((row) => `${workloadKey(index.find(row.id).container.workload.ref)}/app`);
    const old = openDatabase(join(root, '.old'), MIGRATIONS.slice(0, 6));
    copyInto(old, database, ['batches', 'changes', 'steps'], (row) => {
      for (const key of ['items', 'workload']) if (key in row) row[key] = asVersion6(row[key]);
    });
    for (const copy of ['', '#staging/web.yaml']) {
      const row = { address: source.key, name: `default/apps/Deployment/web${copy}/app` };
      old.run('INSERT INTO series (cluster_address, container) VALUES (@address, @name)', row);
    }
    old.close();
    first.engine.stop();
    rmSync(join(root, '.data'), { recursive: true });
    cpSync(join(root, '.old'), join(root, '.data'), { recursive: true });
    cpSync(join(root, 'prod'), join(root, 'dev'), { recursive: true });

    const migrated = openDatabase(join(root, '.data'));
    expect(migrated.all('SELECT container FROM series ORDER BY id').map(({ container }) => container)).toEqual(series);
    migrated.close();
    const { engine, rows, undoBatch, read } = await openFileEngine(root);
    const [dev, ...others] = rows().map((row) => row.id);
    expect(changesOf(engine, dev)).toEqual([]);
    for (const row of others) expect(changesOf(engine, row)).toMatchObject([{ steps: [{ containerId: row }] }]);
    expect(await undoBatch(id)).toMatchObject({
      state: 'undone',
      items: items.map(({ containerIds }) => ({ containerIds })),
    });
    expect(['dev/web.yaml', 'prod/web.yaml'].map(read)).toEqual([RAISED, WEB.replace('010', '8')]);
  });
});

describe('a read-only file', () => {
  it('fails the dry run, and is left out of a batch with its reason', async () => {
    const root = tempTree(ENVIRONMENTS);
    chmodSync(join(root, 'prod/web.yaml'), 0o444);
    const { rows, edit, submitBatch } = await openFileEngine(root);
    await expect(edit(rows()[0].id, RAISE, true)).rejects.toThrow('marked read-only');
    expect(await submitBatch({ type: 'set', probes: RAISE })).toMatchObject({
      items: [{ target: { file: 'staging/web.yaml' } }],
      skipped: [{ name: 'web / app in prod/web.yaml', reason: expect.stringContaining('marked read-only') }],
    });
  });

  it.each([
    [['prod/web.yaml'], 'partly-done', '1 of 2 workloads could not be changed.'],
    [Object.keys(ENVIRONMENTS), 'failed', 'No workload was changed.'],
  ])('keeps a batch from ending well, where %j turn so after its preview', async (names, state, detail) => {
    const root = tempTree(ENVIRONMENTS);
    const { submitBatch, finish } = await openFileEngine(root);
    const { id } = await submitBatch({ type: 'set', probes: RAISE });
    for (const name of names) chmodSync(join(root, name), 0o444);
    const batch = await finish(id);
    expect([shortfallOf(batch)?.state, batch.detail]).toEqual([state, detail]);
  });
});
