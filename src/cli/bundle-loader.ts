// Runs the built commands from V8's bytecode, since compiling them anew takes a third of a short scan's time.
import { accessSync, constants, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

type Modules = Record<string, () => unknown>;

const BUNDLE = join(__dirname, 'bundle.cjs');
const BYTECODE = join(__dirname, `bundle-${process.version}-${process.arch}.cache`);
/** Only code that has run has bytecode, and these run the most. */
const WORTH_KEEPING = /commands\/(?:scan|demo)\./;

let modules: Modules | undefined;

/** @param path A module that the entry point imports lazily, or one of the server's processes. */
export function load(path: string): unknown {
  if (!modules) {
    const cachedData = readBytecode();
    const source = `(function (module, require, __filename) {${readFileSync(BUNDLE, 'latin1')}\n})`;
    const script = new Script(source, { filename: BUNDLE, cachedData });
    if (!cachedData && WORTH_KEEPING.test(path)) process.once('exit', () => keepBytecode(script));

    const bundle = { exports: {} };
    script.runInThisContext()(bundle, require, BUNDLE);
    modules = bundle.exports;
  }
  return modules[path]?.();
}

function readBytecode(): Buffer | undefined {
  try {
    return readFileSync(BYTECODE);
  } catch {
    return undefined;
  }
}

function keepBytecode(script: Script): void {
  const draft = `${BYTECODE}.${process.pid}`;
  try {
    accessSync(__dirname, constants.W_OK);
    writeFileSync(draft, script.createCachedData());
    renameSync(draft, BYTECODE);
  } catch {
    // A read-only install works without.
  }
}
