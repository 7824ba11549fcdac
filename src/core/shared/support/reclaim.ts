import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const MIN_GROWTH_BYTES = 16 * 1024 * 1024;
const GROWN_BYTES = 200 * 1024 * 1024;
const GROWTH_SHARE = 0.25;

let collectGarbage: (() => void) | undefined;
let inUseAfterLast = 0;

/**
 * For just before a large allocation. Left alone, V8 lets a hundred megabytes of dead pages pile up before it
 * collects them. Waiting for a share of growth keeps the cost in proportion, however large the heap.
 */
export function reclaimMemory(): void {
  if (inUse() - inUseAfterLast < Math.max(MIN_GROWTH_BYTES, GROWTH_SHARE * inUseAfterLast)) return;
  if (!collectGarbage) {
    // From the first heavy load on, V8 also keeps its heap tight, which costs a little speed.
    setFlagsFromString('--optimize-for-size');
    setFlagsFromString('--expose-gc');
    collectGarbage = runInNewContext('gc');
  }
  collectGarbage?.();
  inUseAfterLast = inUse();
}

/** For a long run of small allocations, which needs no help until the process has grown. */
export function reclaimMemoryIfGrown(grownBytes: number = GROWN_BYTES): void {
  if (process.memoryUsage.rss() > grownBytes && inUse() > 1.5 * inUseAfterLast + MIN_GROWTH_BYTES)
    reclaimMemory();
}

function inUse(): number {
  const { used_heap_size, external_memory } = getHeapStatistics();
  return used_heap_size + external_memory;
}
