import { getHeapStatistics, setFlagsFromString } from 'node:v8';

const LARGE_HEAP_BYTES = 100 * 1024 * 1024;

/**
 * V8 lets a heap grow fourfold between collections, and a large cluster's lists fill that room with garbage. A small
 * heap may still double, or it would be collected all the time.
 */
export function keepHeapSmall(): void {
  const limitGrowth = (): void =>
    setFlagsFromString(`--heap-growing-percent=${getHeapStatistics().used_heap_size < LARGE_HEAP_BYTES ? 100 : 30}`);
  limitGrowth();
  setInterval(limitGrowth, 1000).unref();
}

/** Node 20 optimises so eagerly that it takes a third of a short run. Later releases have a cheaper mid-tier compiler. */
export function delayOptimisation(): void {
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=1000000');
}
