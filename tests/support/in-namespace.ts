import { symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { execa } from 'execa';
import { inNamespace } from './cli.js';
import { scratchFolder } from './resources.js';

/**
 * Runs a module in a network of its own, for code that needs an interface other than loopback.
 * @param source Imports from `./src`, and prints JSON.
 */
export async function runInNamespace(setUp: string, source: string, env: Record<string, string> = {}) {
  const folder = scratchFolder();
  const outfile = join(folder, 'program.mjs');
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'));
  const stdin = { contents: source, resolveDir: resolve('.') };
  await build({ stdin, outfile, bundle: true, platform: 'node', format: 'esm', packages: 'external' });
  const [program, ...args] = inNamespace(setUp, ['--mount']);
  return JSON.parse((await execa(program!, [...args, process.execPath, outfile], { env })).stdout);
}
