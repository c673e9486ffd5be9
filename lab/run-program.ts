import { spawn } from 'node:child_process';
import { basename } from 'node:path';

export interface ProgramOptions {
  /** Added to this process's environment. */
  env?: Record<string, string | undefined>;
  cwd?: string;
  input?: string;
  /** Shows the program's output as it comes, as well as returning it. */
  echo?: boolean;
  /** Keeps the terminal's Ctrl-C from reaching the program. */
  detached?: boolean;
  /**
   * Ends the program and its children, and implies `detached`: a second signal would cut their clean-up short.
   * The promise settles only once they have gone.
   */
  signal?: AbortSignal;
}

/** Resolves to a program's standard output, or rejects with its standard error as the message. */
export function runProgram(path: string, args: string[], options: ProgramOptions = {}): Promise<string> {
  const { env, cwd, input, echo, signal, detached = signal !== undefined } = options;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const child = spawn(path, args, { env: { ...process.env, ...env }, cwd, detached });
    const endGroup = (): void => {
      if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGTERM');
    };
    signal?.addEventListener('abort', endGroup);

    let stdout = '';
    let stderr = '';
    let cause: Error | undefined;
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      stdout += text;
      if (echo) process.stdout.write(text);
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr += text));
    // A program may exit without reading its input; its exit status says whether it failed.
    child.stdin.on('error', () => {}).end(input);
    child.on('error', (error) => (cause = error));
    child.on('close', (status, killedBy) => {
      signal?.removeEventListener('abort', endGroup);
      if (status === 0) return resolve(stdout);
      const ending = cause?.message ?? `${basename(path)} ${args[0]} ended with ${killedBy ?? `status ${status}`}.`;
      reject(new Error(stderr.trim() || ending, { cause }));
    });
  });
}
