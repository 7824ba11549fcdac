// For Parapet's own processes only, never for a program that imports the library. A heap limit would crash on a large
// report. Where V8 ignores the flags, the process only takes more memory.
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { MEBIBYTE } from '../catalogue/units.js';

/** Of the heap and of buffers. The resident size also holds the compiler's memory, which comes and goes. */
const LARGE_BYTES = 128 * MEBIBYTE;
const LARGE_IMPORT_BYTES = 290 * MEBIBYTE;
const MAX_GROWTH = 1.15;
const CHECK_EVERY_MS = 100;

/** Bodies of this size are an application's pages. Huge ones are what a tight heap is for. */
const PAGE_BYTES = { least: 16 * 1024, most: 8 * MEBIBYTE };
const PAGES_OF_AN_APPLICATION = 100;
const REMEMBERED_MS = 30_000;
const GROWTH_PERCENT = 40;

const lastRead = { page: -Infinity, huge: -Infinity };
let pagesRead = 0;

/** For each chunk of a body, with the body's size before and after it. */
export function noteBodyRead(before: number, after: number): void {
  if (after > PAGE_BYTES.most) lastRead.huge = performance.now();
  else if (before < PAGE_BYTES.least && after >= PAGE_BYTES.least && ++pagesRead > PAGES_OF_AN_APPLICATION)
    lastRead.page = performance.now();
}

/**
 * Once the process is large, has V8 collect garbage sooner. Left alone, it takes 400 MB on a hostile site, against a
 * goal of 300. While an application's pages are read, the heap may grow a little, or collecting would be half the work.
 * Returns the way to undo it.
 */
export function keepHeapSmall(): () => void {
  /** Unset until the process is large. */
  let wasTight: boolean | undefined;
  const isRecent = (what: keyof typeof lastRead): boolean =>
    performance.now() - lastRead[what] < REMEMBERED_MS;
  const timer = setInterval(() => {
    const { total_heap_size, external_memory } = getHeapStatistics();
    if (wasTight === undefined && total_heap_size + external_memory < LARGE_BYTES) return;
    const isTight = isRecent('huge') || !isRecent('page');
    if (isTight === wasTight) return;
    wasTight = isTight;
    setGrowth(isTight, isTight ? 0 : GROWTH_PERCENT);
    // The flags count from the next full collection, before which the process can pass 300 MB.
    collectGarbage();
  }, CHECK_EVERY_MS).unref();
  return () => {
    clearInterval(timer);
    setGrowth(false, 0);
  };
}

/** @param percent Between full collections. With 0, V8 chooses. */
function setGrowth(isTight: boolean, percent: number): void {
  setFlagsFromString(isTight ? '--optimize-for-size' : '--no-optimize-for-size');
  setFlagsFromString(`--heap-growing-percent=${percent}`);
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
