import { expect, it, vi } from 'vitest';
import { ADA, openFileEngine } from '@/fixtures/file-engine';
import { deploymentText } from '@/fixtures/files';
import { NO_EVIDENCE, span } from '@/fixtures/tuning';
import { tempTree } from '@/scripts/temp-tree';
import { onTestFinished } from '@/scripts/test-cleanup';
import { TuningIndex } from '../../../engine/indexes/tuning-index';
import { tune } from '../../../tuning/tune';

it('asks first about a recommendation with a caution, alone or in a batch, and not about other values', async () => {
  const evidence = { ...NO_EVIDENCE, watchedSeconds: 3600, latency: [span([[0.005, 300]])] };
  const tuningOf = vi.spyOn(TuningIndex.prototype, 'tuningOf');
  tuningOf.mockImplementation(({ container }) => tune(container, evidence, null));
  onTestFinished(() => tuningOf.mockRestore());
  const lax = deploymentText('web').replace('tcpSocket', 'periodSeconds: 60\n          httpGet');
  const { engine, rows, edit } = await openFileEngine(tempTree({ 'web.yaml': lax }));
  const [{ id }] = rows();

  const asked = { details: { risks: [{ code: 'little-evidence', message: expect.stringContaining('stricter') }] } };
  await expect(
    engine.batches.submit(ADA, { containerIds: [id], action: { type: 'tune' }, atOnce: 1 }),
  ).rejects.toMatchObject(asked);
  await expect(edit(id, tuningOf.mock.results.at(-1).value.recommended.probes)).rejects.toMatchObject(asked);
  expect((await edit(id, { liveness: { periodSeconds: 59 } })).risks).toEqual([]);
});
