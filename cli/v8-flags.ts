import { setFlagsFromString } from 'node:v8';

/** V8 lets a heap grow fourfold between collections, and a large cluster's lists fill that room with garbage. */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=30');
}

/** Node 20 optimises so eagerly that it takes a third of a short run. Later releases have a cheaper mid-tier compiler. */
export function delayOptimisation(): void {
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=1000000');
}
