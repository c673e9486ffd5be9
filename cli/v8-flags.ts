import { setFlagsFromString } from 'node:v8';

/** V8 lets a heap grow fourfold between collections, and a large cluster's lists fill that room with garbage. */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=30');
}

/** Node 20 optimises so eagerly that a third of a short run goes on it. Later ones have a cheaper compiler between. */
export function delayOptimisation(): void {
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=1000000');
}
