import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it } from 'vitest';
import { ADA, openFileEngine } from '@/fixtures/file-engine';
import { chartFiles, checkoutOf, LIVENESS, overlayFiles, withRenderers, workloadText } from '@/fixtures/placement';

beforeEach(withRenderers, 300_000);

const TIMEOUT = { liveness: { timeoutSeconds: 9 } };
const TEMPLATED = `${LIVENESS}\n  timeoutSeconds: {{ .Values.probeTimeout }}`;

async function serve(files) {
  const checkout = checkoutOf(files);
  const served = await openFileEngine(checkout.root);
  const row = (text) => served.rows().find(({ workload, file }) => `${workload.name} ${file}`.includes(text));
  return { ...checkout, ...served, row };
}

describe('the editor on a rendered workload', () => {
  it('previews, applies and, after a restart, undoes to the same bytes', async () => {
    const values = '\ufeff# Ours.\r\nprobeTimeout: 0x2 # Seconds.\r\n';
    const { root, edit, row, changed, engine } = await serve(chartFiles(TEMPLATED, values));
    const preview = await edit(row('web').id, TIMEOUT, true);
    expect([preview.steps[0].reach, changed()]).toEqual([
      'Edits probeTimeout in chart/values.yaml, and deploys nothing.',
      {},
    ]);
    const { id } = await edit(row('web').id, TIMEOUT);
    expect(changed()).toEqual({ 'chart/values.yaml': values.replace('0x2', '9') });
    expect(row('web').probes.liveness.timeoutSeconds).toBe(9);
    engine.stop();
    expect(await (await openFileEngine(root)).undo(id)).toMatchObject({ warnings: [] });
    expect(changed()).toEqual({});
  });

  it('undoes the change that made a patch, and keeps the later one that went into it', async () => {
    const { edit, undo, row } = await serve(overlayFiles());
    const { id } = await edit(row('prod').id, TIMEOUT);
    await edit(row('prod').id, { readiness: { tcpSocket: { port: 80 } } });
    await undo(id);
    expect(row('prod').probes).toMatchObject({
      liveness: { timeoutSeconds: 2 },
      readiness: { tcpSocket: { port: 80 } },
    });
    expect(row('dev').probes.readiness).toBeNull();
  });

  it('runs a batch over every overlay, and undoes it to the same bytes', async () => {
    const { submitBatch, finish, undoBatch, rows, changed } = await serve(overlayFiles());
    const { id } = await submitBatch({ type: 'set', probes: TIMEOUT });
    await finish(id);
    expect(rows().map(({ probes }) => probes.liveness.timeoutSeconds)).toEqual([9, 9]);
    await undoBatch(id);
    expect(changed()).toEqual({});
  });

  it('asks before an edit that reaches another workload, and before its undo', async () => {
    const { engine, edit, row, changed } = await serve({
      ...chartFiles(TEMPLATED, 'probeTimeout: 2\n'),
      'chart/templates/api.yaml': workloadText('api', TEMPLATED),
    });
    const asked = { details: { risks: [{ code: 'wider-reach', message: expect.stringContaining('Deployment api') }] } };
    await expect(edit(row('web').id, TIMEOUT)).rejects.toMatchObject(asked);
    const { id } = await engine.changes.submit(ADA, { containerId: row('web').id, probes: TIMEOUT, confirm: true });
    expect(row('api').probes.liveness.timeoutSeconds).toBe(9);
    await expect(engine.changes.undo(ADA, id, {})).rejects.toMatchObject(asked);
    await engine.changes.undo(ADA, id, { confirm: true });
    expect(changed()).toEqual({});
  });

  it('runs a batch over two workloads that share a key, and undoes it', async () => {
    const { engine, finish, rows, changed } = await serve({
      ...chartFiles(TEMPLATED, 'probeTimeout: 2\n'),
      'chart/templates/api.yaml': workloadText('api', TEMPLATED),
    });
    const request = { containerIds: rows().map(({ id }) => id), action: { type: 'set', probes: TIMEOUT }, atOnce: 3 };
    const { id } = await engine.batches.submit(ADA, { ...request, confirm: true });
    expect((await finish(id)).items).toMatchObject([
      { state: 'settled' },
      { state: 'skipped', detail: expect.stringContaining('has given the probes these values') },
    ]);
    expect(changed()).toEqual({ 'chart/values.yaml': 'probeTimeout: 9\n' });
    await finish((await engine.batches.undo(ADA, id, { confirm: true })).id);
    expect(changed()).toEqual({});
  });

  it('gives a post-render patch for a field that the chart does not expose', async () => {
    const { edit, row } = await serve(chartFiles(LIVENESS, ''));
    await expect(edit(row('web').id, TIMEOUT, true)).rejects.toMatchObject({
      code: 'locked',
      details: { snippet: expect.stringContaining('timeoutSeconds: 9') },
    });
  });

  it('writes neither of two files if one is read-only', async () => {
    const files = {
      ...overlayFiles('patches: [{path: p.yaml}]\n'),
      'dev/kustomization.yaml': 'resources: []\n',
      'prod/p.yaml': workloadText('web', 'livenessProbe: {periodSeconds: 5}'),
    };
    const { root, edit, row, changed } = await serve(files);
    const both = { liveness: { timeoutSeconds: 9, periodSeconds: 20 } };
    chmodSync(join(root, 'base/web.yaml'), 0o444);
    await expect(edit(row('web').id, both)).rejects.toThrow('read-only');
    expect(changed()).toEqual({});
    chmodSync(join(root, 'base/web.yaml'), 0o644);
    await edit(row('web').id, both);
    expect(Object.keys(changed())).toEqual(['base/web.yaml', 'prod/p.yaml']);
  });
});
