// Loads the built commands, and keeps their bytecode in the user's cache folder. Without it, 20 TLS endpoints take
// over 0.37 of sslscan's time, against a goal of 0.33. Node's own compile cache is missing from Node 20, and on
// Node 24 a short scan takes a quarter longer with it.
import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import envPaths from 'env-paths';
import type * as Heap from '../core/shared/support/heap.js';

type Modules = Record<string, () => unknown>;

/** Set by the build. V8 itself would accept the bytecode of any source of the same length. */
declare const BUNDLE_HASH: string;

/** The bundle's own copy, which is the one that hears what the scan reads. */
declare const HEAP_MODULE: string;

const BUNDLE = join(__dirname, 'bundle.cjs');
const CACHE_FOLDER = envPaths('parapet', { suffix: '' }).cache;
const BYTECODE = join(CACHE_FOLDER, `bytecode-${process.arch}`);
/** Only code that has run has bytecode, and these commands run the most of it. */
const FILLS_CACHE = /commands\/(?:scan|demo)\./;

let modules: Modules | undefined;

/** @param path A module that the entry point imports lazily, or one of the server's processes. */
export function load(path: string): unknown {
  if (!modules) {
    modules = loadBundle(FILLS_CACHE.test(path));
    const heap = modules[HEAP_MODULE]?.() as typeof Heap;
    if (path.includes('commands/import.')) heap.keepHeapBounded();
    // That process chooses for each call.
    else if (!path.includes('call-process.')) heap.keepHeapSmall();
  }
  return modules[path]?.();
}

function loadBundle(fillsCache: boolean): Modules {
  const cachedData = readBytecode();
  const script = new Script(readFileSync(BUNDLE, 'latin1'), { filename: BUNDLE, cachedData });
  if (fillsCache && script.cachedDataRejected !== false) process.once('exit', () => writeBytecode(script));

  const bundle = { exports: {} };
  script.runInThisContext()(bundle, require, BUNDLE);
  return bundle.exports;
}

function readBytecode(): Buffer | undefined {
  try {
    // Under sudo, the folder may be another user's.
    if (statSync(BYTECODE).uid !== (process.geteuid?.() ?? 0)) return undefined;
    const file = readFileSync(BYTECODE);
    const isCurrent = file.toString('latin1', 0, BUNDLE_HASH.length) === BUNDLE_HASH;
    return isCurrent ? file.subarray(BUNDLE_HASH.length) : undefined;
  } catch {
    return undefined;
  }
}

function writeBytecode(script: Script): void {
  const draft = `${BYTECODE}.${process.pid}`;
  try {
    mkdirSync(CACHE_FOLDER, { recursive: true, mode: 0o700 });
    writeFileSync(draft, Buffer.concat([Buffer.from(BUNDLE_HASH), script.createCachedData()]), {
      mode: 0o600,
    });
    renameSync(draft, BYTECODE);
  } catch {
    // Commands run without a cache too, and only start later.
  }
}
