import { expect } from 'vitest';
import type { Probedeck } from '../support/probedeck';
import { RAISE_TIMEOUT } from './fixtures';

const READERS_PER_CONTAINER = 3;
const MIN_ROUNDS = 3;

/** A small young generation, so that the statements which the server drops are soon collected. */
export const COLLECT_GARBAGE_OFTEN = { NODE_OPTIONS: '--max-semi-space-size=1' };

/**
 * Changes each workload and undoes the change, over and over, while readers ask for history and changes.
 * The servers share the workloads. Any response but 200 fails the test.
 */
export async function runLoad(servers: Probedeck[], namespace: string, workloads: string[], seconds: number) {
  const deadline = Date.now() + seconds * 1000;
  const changeIds: string[] = [];
  let reads = 0;

  async function loadOne(workload: string, server: Probedeck) {
    const call = async (path: string, request?: object) => {
      const { status, body } = await server.api(path, request).catch((cause) => {
        throw new Error(`The server stopped responding: ${server.output.slice(-2000)}`, { cause });
      });
      expect(status, `${path}: ${JSON.stringify(body)}`).toBe(200);
      return body;
    };
    const { id } = await server.container(namespace, workload);
    let writing = true;

    const write = async () => {
      for (let round = 0; round < MIN_ROUNDS || Date.now() < deadline; round++) {
        const change = await call('changes', { containerId: id, probes: RAISE_TIMEOUT });
        await call(`changes/${change.id}/undo`, {});
        changeIds.push(change.id);
      }
    };
    const read = async () => {
      const paths = ['changes', 'batches', 'reverts', `containers/${id}`, `containers/${id}/history`];
      while (writing) await call(paths[reads++ % paths.length]);
    };
    await Promise.all([
      write().finally(() => (writing = false)),
      ...Array.from({ length: READERS_PER_CONTAINER }, read),
    ]);
  }

  await Promise.all(workloads.map((workload, index) => loadOne(workload, servers[index % servers.length])));
  return { changeIds, reads };
}
