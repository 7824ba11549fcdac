// For Parapet's own processes only, never for a program that imports the library. A heap limit would crash on a large
// report. Where V8 ignores the flags, the process only takes more memory.
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { MEBIBYTE } from '../catalogue/units.js';

/** Of the heap and of buffers. The resident size also holds the compiler's memory, which comes and goes. */
const LARGE_BYTES = 100 * MEBIBYTE;
const LARGE_IMPORT_BYTES = 290 * MEBIBYTE;
const MAX_GROWTH = 1.15;
const CHECK_EVERY_MS = 100;

/**
 * Once the process is large, has V8 collect garbage sooner. Left alone, it takes 400 MB on a hostile site, against a
 * goal of 300. Returns the way to undo it.
 */
export function keepHeapSmall(): () => void {
  const timer = setInterval(() => {
    const { total_heap_size, external_memory } = getHeapStatistics();
    if (total_heap_size + external_memory < LARGE_BYTES) return;
    clearInterval(timer);
    setFlagsFromString('--optimize-for-size');
    // The flag counts from the next full collection, before which the process can pass 300 MB.
    collectGarbage();
  }, CHECK_EVERY_MS).unref();
  return () => {
    clearInterval(timer);
    setFlagsFromString('--no-optimize-for-size');
  };
}

/** For an import, which a small heap slows by half. Once the process is large, the heap grows only with what is alive. */
export function keepHeapBounded(): () => void {
  let ceiling: number | undefined;
  const timer = setInterval(() => {
    if (ceiling === undefined && process.memoryUsage.rss() < LARGE_IMPORT_BYTES) return;
    ceiling ??= getHeapStatistics().used_heap_size;
    if (getHeapStatistics().used_heap_size < ceiling) return;
    collectGarbage();
    ceiling = Math.max(ceiling, getHeapStatistics().used_heap_size * MAX_GROWTH);
  }, CHECK_EVERY_MS).unref();
  return () => clearInterval(timer);
}

function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  runInNewContext('globalThis.gc?.()');
}
