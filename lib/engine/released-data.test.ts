import { describe, expect, it } from 'vitest';
import { openFileEngine } from '@/fixtures/file-engine';
import { recordOf } from '@/fixtures/manifests';
import { CLUSTER, FILES, releasedPath, releasedText, restoreRelease } from '@/fixtures/release-0.1/data-folder';
import { onTestFinished } from '@/scripts/test-cleanup';
import { Webhook } from '../alerting/webhook/webhook';
import { loadConfig } from '../config/config';
import { openDatabase } from '../history/database';
import { Outbox } from '../history/outbox';
import { textLog } from '../log/log';
import { applyPatch } from '../sources/files/write/apply-patch';
import { Engine } from './engine';

const actor = (name: string) => ({ name, identity: null, canSee: () => true });
const ADA = actor('team:ada@example.com');
const ALL = { limit: 100 };

/** An engine on the cluster's workloads as the release left them, held in memory. */
async function openCluster() {
  const database = openDatabase(restoreRelease().dataFolder);
  const workloads = new Map(CLUSTER.workloads.map((workload) => [workload.metadata.name, workload]));
  const writer = {
    read: async ({ name }) => workloads.get(name),
    announce: async () => {},
    async patch({ name }, operations, { dryRun }) {
      const manifest = applyPatch(structuredClone(workloads.get(name)), operations);
      if (!dryRun) workloads.set(name, manifest);
      return { manifest, warnings: [] };
    },
  };
  const source = {
    key: CLUSTER.changes[0].steps[0].containerId.split('-')[0],
    context: 'prod',
    kubectlFlags: [],
    locate: () => null,
    writer,
    now: () => Date.now(),
    identity: () => CLUSTER.identity,
    status: () => ({ kind: 'cluster', name: 'prod', state: 'live', synced: true, staleSince: null, gaps: [] }),
    start: (listener) => workloads.forEach((workload) => listener.upsert(recordOf(workload))),
    stop() {},
    watches: () => true,
    seesEvents: () => true,
    healthChecks: () => [],
    clientFor: () => ({ writer, finder: null, logTail: async () => ({ text: null }) }),
  };
  const config = await loadConfig(releasedPath('config.yaml'));
  const engine = new Engine({ source, config, database, metrics: null, readOnly: false, onError: expect.fail });
  engine.start();
  onTestFinished(() => engine.stop());
  expect(database.problem).toBeNull();
  return { engine, database, podOf: (name: string) => workloads.get(name).spec.template.spec };
}

const openFiles = () => openFileEngine(restoreRelease().root);

/** A deep copy with none of these keys. */
const without = (keys: string[], value: unknown) =>
  JSON.parse(JSON.stringify(value, (key, inner) => (keys.includes(key) ? undefined : inner)));

const editsOf = (changes) =>
  changes.map(({ steps }) => steps.map(({ before, after, healthCheck }) => ({ before, after, healthCheck })));

describe.each([
  { source: 'a cluster', open: openCluster, released: CLUSTER, mayDiffer: ['summary'] },
  // The id of a container in a file now depends on the file.
  { source: 'files', open: openFiles, released: FILES, mayDiffer: ['summary', 'containerId', 'containerIds'] },
])('what release 0.1 recorded of $source', ({ open, released, mayDiffer }) => {
  it('has every change, with the same data', async () => {
    const { changes } = (await open()).engine.changes.list(ADA, ALL);
    expect(changes).toMatchObject(without(mayDiffer, released.changes));
    expect(editsOf(changes)).toEqual(editsOf(released.changes));
  });

  it('has every batch, with the same data', async () => {
    const { batches } = (await open()).engine;
    const whole = batches.list(ADA, ALL).batches.map(({ id }) => batches.get(ADA, id));
    expect(whole).toMatchObject(without(mayDiffer, released.batches));
  });
});

describe('the cluster data of release 0.1', () => {
  const changeOf = (name: string) => CLUSTER.changes.find(({ target }) => target.name === name);

  it('has every saved log', async () => {
    const { changes } = (await openCluster()).engine;
    const logs = CLUSTER.changes.map(({ id }) => [id, changes.savedLogs(ADA, id).logs]);
    expect(Object.fromEntries(logs)).toEqual(CLUSTER.logs);
  });

  it("has each container's failures, terminations, starts, rollouts and changes", async () => {
    const { containers } = (await openCluster()).engine;
    const listed = containers.list(ADA, { sort: 'name', offset: 0, ...ALL }).containers;
    const histories = listed.map(({ id }) => [id, containers.history(ADA, id, '15m')]);
    expect(Object.fromEntries(histories)).toMatchObject(without(['label'], CLUSTER.histories));
  });

  it("returns the release's change for a repeated request", async () => {
    const { engine } = await openCluster();
    expect((await engine.changes.submit(ADA, CLUSTER.repeatable)).id).toBe(changeOf('checkout').id);
  });

  it('lets a change be undone', async () => {
    const { engine, podOf } = await openCluster();
    const { id, steps } = changeOf('checkout');
    expect(await engine.changes.undo(ADA, id, { confirm: true })).toMatchObject({ id, state: 'undone' });
    expect(podOf('checkout').containers[0].livenessProbe).toEqual(steps[0].before.liveness);
  });

  it("keeps the webhook's waiting messages, and repeats none that it sent", async () => {
    const { engine, database } = await openCluster();
    const { url, channel, waiting } = CLUSTER.webhook;
    const log = textLog(expect.fail);
    const webhook = new Webhook({ ...engine.internals, url: new URL(url), namespaces: ['shop'], origin: '', log });
    webhook.collect();
    expect(webhook.counts().queued).toBe(waiting.length);
    expect(new Outbox(database, channel).take(Date.now() + 60_000, 0)?.text).toBe(waiting[0]);
  });
});

describe('the file edits of release 0.1', () => {
  it('are listed under their own container or health check', async () => {
    const { engine, rows } = await openFiles();
    const [check] = engine.healthChecks.list(ADA).healthChecks;
    const idsOf = (filter) => engine.changes.list(ADA, { ...ALL, ...filter }).changes.map(({ id }) => id);
    const madeIn = (file: string) =>
      FILES.changes.filter(({ steps }) => steps[0].reach.includes(file)).map(({ id }) => id);
    expect(idsOf({ healthCheckId: check.id })).toEqual(madeIn('main.tf'));
    const [prod, staging] = rows().map(({ id }) => idsOf({ containerId: id }));
    expect(prod).toEqual(madeIn('prod/web.yaml'));
    expect(staging).toEqual(madeIn('staging/web.yaml'));
  });

  it('link to their containers by the ids that these have now', async () => {
    const { engine, rows } = await openFiles();
    const ids = rows().map(({ id }) => id);
    for (const containerId of ids) {
      const { changes } = engine.changes.list(ADA, { ...ALL, containerId });
      expect(changes.map(({ steps }) => steps[0].containerId)).toEqual([containerId, containerId]);
    }
    const { items } = engine.batches.get(ADA, FILES.batches[0].id);
    expect(items.flatMap(({ containerIds }) => containerIds).toSorted()).toEqual(ids.toSorted());
  });

  it('are returned for a repeated request', async () => {
    const { engine } = await openFiles();
    const [{ id, actor: name, steps }] = FILES.changes;
    expect((await engine.healthChecks.submit(actor(name), steps[0].healthCheck.id, FILES.repeatable)).id).toBe(id);
  });

  it('can all be undone, which restores each file to the byte', async () => {
    const { undo, undoBatch, read } = await openFiles();
    expect((await undoBatch(FILES.batches[0].id)).state).toBe('undone');
    for (const { id } of FILES.changes.filter(({ batch, undoes, undoneBy }) => !batch && !undoes && !undoneBy))
      expect(await undo(id)).toMatchObject({ undoes: id, state: 'settled' });
    for (const name of ['main.tf', 'prod/web.yaml', 'staging/web.yaml'])
      expect(read(name)).toBe(releasedText(`files-before/${name}`));
  });
});
