import { setTimeout } from 'node:timers/promises';

export interface Polling {
  withinMs: number;
  everyMs: number;
  signal?: AbortSignal;
}

/** For code that also runs outside a test runner, and so has no `expect.poll`. */
export async function until(what: string, { withinMs, everyMs, signal }: Polling, holds: () => unknown): Promise<void> {
  const deadline = Date.now() + withinMs;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await setTimeout(everyMs, undefined, { signal });
  }
}
