import { readFileSync } from 'node:fs';

export const POLLING = { withinMs: 300_000, everyMs: 20 };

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
