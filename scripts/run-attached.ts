import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants, setPriority } from 'node:os';
import { ROOT } from './paths';
import { statusOfSignal } from './run-script';

export type Environment = Record<string, string | undefined>;

interface AttachedOptions {
  /** From `runScript`: the signal that interrupted the script is passed on, and the program is waited for. */
  signal: AbortSignal;
  cwd?: string;
  /** Overrides this process's environment; `undefined` removes a variable. */
  env?: Environment;
  timeout?: number;
  /** Gives it only the processor time that other programs leave. */
  lowPriority?: boolean;
}

/** Runs a program on this terminal and resolves to its exit status. */
export async function runAttached(program: string, args: string[], options: AttachedOptions): Promise<number> {
  const { signal, cwd = ROOT, env, timeout, lowPriority } = options;
  signal.throwIfAborted();
  const child = spawn(program, args, {
    cwd,
    env: { ...process.env, ...env, NEXT_TELEMETRY_DISABLED: '1' },
    stdio: 'inherit',
    timeout,
  });
  if (lowPriority && child.pid) setPriority(child.pid, constants.priority.PRIORITY_LOW);
  const forwardSignal = (): boolean => child.kill(signal.reason as NodeJS.Signals);
  signal.addEventListener('abort', forwardSignal);
  try {
    const [status, killedBy] = (await once(child, 'exit')) as [number, null] | [null, NodeJS.Signals];
    return status ?? statusOfSignal(killedBy);
  } finally {
    signal.removeEventListener('abort', forwardSignal);
  }
}
