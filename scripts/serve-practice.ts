import { join } from 'node:path';
import type { Lab } from '../lab/lab';
import { startPracticeCluster } from './practice-cluster';
import { serve } from './serve';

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
    return await serve([...labFlags, ...flags], signal);
  } finally {
    await lab.down();
  }
}
