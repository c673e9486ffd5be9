import { describe, expect, it } from 'vitest';
import { ADA, openFileEngine } from '@/fixtures/file-engine';
import { deploymentText } from '@/fixtures/files';
import { checkResource } from '@/fixtures/health-checks';
import { tempTree } from '../../../scripts/temp-tree';

const WEB = deploymentText('web');
const DISCARDED = { state: 'reverted', detail: 'The file was changed back to the old values.' };
const PATIENT = { timeout: 30_000 };

describe('an edit of a file', { timeout: 60_000 }, () => {
  it('is reverted once it is discarded, and its twin in another file is not', async () => {
    const { engine, rows, edit, rewrite } = await openFileEngine(tempTree({ 'a.yaml': WEB, 'b.yaml': WEB }));
    const editIn = (name) =>
      edit(rows().find(({ file }) => file.endsWith(name)).id, { liveness: { periodSeconds: 7 } });
    const [discarded, kept] = [await editIn('b.yaml'), await editIn('a.yaml')];
    rewrite('a.yaml', (text) => `# Theirs.\n${text}`);
    rewrite('b.yaml', () => WEB);
    await expect.poll(() => engine.changes.get(ADA, discarded.id), PATIENT).toMatchObject(DISCARDED);
    expect(engine.changes.get(ADA, kept.id).state).toBe('settled');
    expect(engine.changes.reverts(ADA).changes).toEqual([]);

    rewrite('a.yaml', () => WEB);
    await expect.poll(() => engine.changes.get(ADA, kept.id), PATIENT).toMatchObject(DISCARDED);
  });

  it("is reverted when a health check's is discarded while no server runs", async () => {
    const text = checkResource('timeout_sec = 4\n  http_health_check {}');
    const root = tempTree({ 'a.tf': text });
    const first = await openFileEngine(root);
    const [check] = first.engine.healthChecks.list(ADA, {}).healthChecks;
    const { id } = await first.engine.healthChecks.submit(ADA, check.id, { settings: { timeoutSec: 3 } });
    first.engine.stop();
    first.rewrite('a.tf', () => text);
    const { engine } = await openFileEngine(root);
    await expect.poll(() => engine.changes.get(ADA, id), PATIENT).toMatchObject(DISCARDED);
  });
});
