import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { until } from '../../e2e/support/until';
import type { Lab } from '../../lab/lab';
import { memoryOf, POLLING } from './sampling';

export interface Cost {
  ms: number;
  mb: number;
}

export async function measureKubectl(lab: Lab, signal: AbortSignal): Promise<Cost> {
  const env = { ...process.env, KUBECONFIG: lab.kubeconfig(), KUBECACHEDIR: join(lab.dir, 'kubectl-cache') };
  const startedAt = performance.now();
  const child = spawn(join(lab.dir, 'bin', 'kubectl'), ['get', 'pods', '-A'], { env, stdio: 'ignore' });
  let mb = 0;
  try {
    await until('kubectl', { ...POLLING, signal }, () => {
      mb = Math.max(mb, memoryOf(child.pid, 'peak'));
      return child.exitCode !== null || child.signalCode !== null;
    });
  } finally {
    child.kill();
  }
  if (child.exitCode !== 0) throw new Error(`kubectl ended with ${child.exitCode ?? child.signalCode}.`);
  return { ms: performance.now() - startedAt, mb };
}

function onPath(program: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find((path) => existsSync(path));
}

/** To its first rows, in a terminal that util-linux's `script` provides. Undefined if either is not installed. */
export async function measureK9s(lab: Lab, signal: AbortSignal): Promise<Cost | undefined> {
  const script = onPath('script');
  if (!script || !onPath('k9s')) return undefined;
  const home = mkdtempSync(join(tmpdir(), 'probedeck-k9s-'));
  // It would otherwise ask GitHub for its latest release.
  writeFileSync(join(home, 'config.yaml'), 'k9s:\n  skipLatestRevCheck: true\n');
  const { PATH, NODE_ENV } = process.env;
  const env = { PATH, NODE_ENV, HOME: home, K9S_CONFIG_DIR: home, KUBECONFIG: lab.kubeconfig(), TERM: 'xterm' };
  const command = 'stty rows 50 cols 200; echo "pid $$."; exec k9s -A -c pods --readonly --splashless --logFile ~/log';
  const startedAt = performance.now();
  const terminal = spawn(script, ['-qec', command, '/dev/null'], { env });
  const closed = once(terminal, 'close');
  let screen = '';
  terminal.stdout.on('data', (chunk) => (screen += chunk));
  const pid = (): number => Number(/pid (\d+)\./.exec(screen)?.[1]);
  try {
    await until('k9s', { ...POLLING, signal }, () => {
      if (terminal.exitCode !== null) throw new Error(`k9s ended with ${terminal.exitCode} before it showed a pod.`);
      return /service-\d/.test(screen);
    });
    return { ms: performance.now() - startedAt, mb: memoryOf(pid(), 'peak') };
  } finally {
    if (terminal.exitCode === null) process.kill(pid() || Number(terminal.pid), 'SIGKILL');
    await closed;
    rmSync(home, { recursive: true, force: true });
  }
}
