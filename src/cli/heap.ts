import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const LARGE_BYTES = 160 * 1024 * 1024;
/** Above what most imports ever take, since a tight heap slows them. */
const LARGE_IMPORT_BYTES = 335 * 1024 * 1024;
const CHECK_EVERY_MS = 100;

/**
 * Once the process is large, has V8 collect garbage sooner. Left alone, it takes 400 MB on a hostile site, against a
 * goal of 300; a heap limit would instead crash on a large report. This is for Parapet's own processes only, never for
 * a program that imports the library. Where V8 ignores the flags, a scan only takes more memory.
 */
export function keepHeapSmall(isImport: boolean): void {
  const timer = setInterval(() => {
    if (process.memoryUsage.rss() < (isImport ? LARGE_IMPORT_BYTES : LARGE_BYTES)) return;
    clearInterval(timer);
    setFlagsFromString('--optimize-for-size');
    // The flag counts from the next full collection, before which the process can pass 300 MB.
    setFlagsFromString('--expose-gc');
    runInNewContext('globalThis.gc?.()');
  }, CHECK_EVERY_MS).unref();
}
