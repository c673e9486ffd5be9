import { join } from 'node:path';
import type { Lab } from '../lab/lab';
import { startPracticeCluster } from './practice-cluster';
import { createPracticeRepository } from './practice-repository';
import { serve } from './serve';

async function repositoryFlags(lab: Lab): Promise<string[]> {
  try {
    const repository = await createPracticeRepository(lab.dir);
    console.log(`Their manifests are in the Git repository ${repository}.`);
    return ['--repo', repository];
  } catch (error) {
    console.error(`Changes cannot be committed to a branch. ${(error as Error).message}`);
    return [];
  }
}

/** Serves the practice cluster or, where that cannot run, the recording of it. */
export async function servePractice(flags: string[], signal: AbortSignal): Promise<number> {
  let lab: Lab;
  try {
    lab = await startPracticeCluster(signal);
  } catch (error) {
    signal.throwIfAborted();
    console.error(`The practice cluster cannot run here. ${(error as Error).message}`);
    console.error('Opening a recording of it instead, read-only.');
    return serve(['--demo', ...flags], signal);
  }

  try {
    console.log('Its workloads are in the namespace "shop", and start to fail within 30 seconds.');
    // The history is deleted with the cluster.
    const dataDir = join(lab.dir, 'probedeck-data');
    const labFlags = ['--kubeconfig', lab.kubeconfig(), '--label', 'Practice cluster', '--data-dir', dataDir];
    return await serve([...labFlags, ...(await repositoryFlags(lab)), ...flags], signal);
  } finally {
    await lab.down();
  }
}
