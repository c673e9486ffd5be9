import { constants } from 'node:os';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const PARENT_POLL_MS = 250;

/** The exit status a shell reports for a process that a signal ended. */
export function statusOfSignal(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}

/** npm passes SIGTERM to the shell it runs a script in, and some shells exit without forwarding it. */
function whenOrphaned(callback: () => void): void {
  const parent = process.ppid;
  setInterval(() => {
    if (process.ppid !== parent) callback();
  }, PARENT_POLL_MS).unref();
}

/**
 * Runs a script's work and exits with its status. Ctrl-C, SIGTERM and SIGHUP abort the work instead of ending the
 * process, so its `finally` blocks run. A failure prints its message, without a stack.
 */
export async function runScript(work: (signal: AbortSignal) => Promise<number>): Promise<void> {
  const controller = new AbortController();
  const { signal } = controller;
  for (const name of SIGNALS) process.on(name, () => controller.abort(name));
  if (process.env.npm_lifecycle_event) whenOrphaned(() => controller.abort('SIGTERM'));
  // After a hang-up there is no terminal to write to, and cleaning up must go on.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

  const status = await work(signal).catch((error: Error) => {
    if (!signal.aborted) console.error(error.message);
    return 2;
  });
  process.exitCode = signal.aborted ? statusOfSignal(signal.reason as NodeJS.Signals) : status;
}
