// Compiles the benchmarks, which share the tests' labs, and runs them sealed.
import { build } from 'esbuild';
import { root, run } from './checkout.js';

const outfile = 'node_modules/.cache/parapet/bench.mjs';
await build({
  absWorkingDir: root,
  entryPoints: ['tests/bench/main.ts'],
  outfile,
  bundle: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
});
run(process.execPath, ['scripts/sealed.js', 'node', outfile, ...process.argv.slice(2)], { stdio: 'inherit' });
