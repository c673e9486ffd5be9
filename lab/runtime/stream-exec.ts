import { once } from 'node:events';
import { exitCodeOf, notOnPath, spawnBeside, type Container } from './container';
import { ContainerState } from './cri';
import type { Channels } from './streaming';

const Channel = { stdout: 1, stderr: 2, status: 3 };

function runtimeError(problem: string): object {
  const message = `Internal error occurred: error executing command in container: failed to exec in container: ${problem}`;
  return { status: 'Failure', reason: 'InternalError', code: 500, message };
}

async function run(container: Container, command: string[], { send }: Channels): Promise<object> {
  if (container.state !== ContainerState.running) return runtimeError('container is in CONTAINER_EXITED state');
  const child = spawnBeside(container, command);
  for (const name of ['stdout', 'stderr'] as const) child[name].on('data', (data: Buffer) => send(Channel[name], data));
  try {
    await once(child, 'close');
  } catch {
    return runtimeError(notOnPath(command[0] ?? ''));
  }
  const code = exitCodeOf(child);
  if (code === 0) return { status: 'Success' };
  const causes = [{ reason: 'ExitCode', message: String(code) }];
  return { status: 'Failure', reason: 'NonZeroExitCode', details: { causes } };
}

/** With no input and no terminal. The command runs on if the client leaves. */
export async function streamExec(container: Container, command: string[], channels: Channels): Promise<void> {
  channels.send(Channel.stdout, '');
  channels.send(Channel.status, JSON.stringify(await run(container, command, channels)));
}
