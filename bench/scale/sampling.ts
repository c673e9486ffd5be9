import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';

const PATIENCE_MS = 300_000;

/** In MB of resident memory: now, or at its most so far. 0 for a process that has ended. */
export function memoryOf(pid: number | undefined, when: 'now' | 'peak'): number {
  try {
    const field = when === 'now' ? /VmRSS:\s+(\d+)/ : /VmHWM:\s+(\d+)/;
    return (Number(field.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) * 1024) / 1e6;
  } catch {
    return 0;
  }
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? NaN;
}

export async function until(what: string, signal: AbortSignal, holds: () => unknown, everyMs = 20): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await setTimeout(everyMs, undefined, { signal });
  }
}
