import { getHeapStatistics, setFlagsFromString } from 'node:v8';

const LARGE_HEAP_BYTES = 100 * 1024 * 1024;

/**
 * V8 lets a heap grow fourfold between collections, and a large cluster's lists fill that room with garbage. It also
 * leaves half-empty pages as they are, unless it optimises for size, so replacing pods would keep adding pages. Both
 * limits cost time, which a small heap is spared.
 */
export function keepHeapSmall(): void {
  const adjust = (): void =>
    setFlagsFromString(
      getHeapStatistics().used_heap_size < LARGE_HEAP_BYTES
        ? '--heap-growing-percent=100 --no-optimize-for-size'
        : '--heap-growing-percent=30 --optimize-for-size',
    );
  adjust();
  setInterval(adjust, 1000).unref();
}

/** Node 20 optimises so eagerly that it takes a third of a short run. Later releases have a cheaper mid-tier compiler. */
export function delayOptimisation(): void {
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=1000000');
}
