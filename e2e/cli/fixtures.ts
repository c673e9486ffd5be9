import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { tempTree } from '../../scripts/temp-tree';
import { onTestFinished } from '../../scripts/test-cleanup';
import { BUILT_CLI } from '../support/probedeck';

/** A dump of the lab running all its scenarios. */
export const RECORDING = fileURLToPath(new URL('../../fixtures/dumps/scenarios.json', import.meta.url));

/** Runs the built command in an empty home folder, for one test at most. */
export function runCli(flags: string[], { input = '' as string | Buffer, files = {}, env = {} } = {}) {
  const home = tempTree(files);
  const child = spawn(process.execPath, [BUILT_CLI, ...flags], { cwd: home, env: { HOME: home, ...env } });
  const printed = { stdout: '', stderr: '' };
  child.stdout.on('data', (chunk) => (printed.stdout += chunk));
  child.stderr.on('data', (chunk) => (printed.stderr += chunk));
  child.stdin.end(input);
  const ended = once(child, 'close').then(([status]) => ({ status, ...printed }));
  onTestFinished(async () => {
    child.kill();
    await ended;
  });
  return { printed, ended };
}

/** Resolves to the port of a loopback server that lasts for one test. */
export async function listen(listener?: RequestListener): Promise<number> {
  const server = createServer(listener).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return (server.address() as AddressInfo).port;
}
