// "npm test": builds what the chosen test files need, then runs them in the sealed network.
import { existsSync, readFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { ensureBuilt, ensureInstalled, filesIn, root, run, stampOf } from './checkout.js';

/** No test uses the built library or the React component. "npm run test:install" covers those. */
function partsNeededBy(file) {
  if (file.startsWith('tests/unit/')) return [];
  const opensPages = readFileSync(join(root, file), 'utf8').includes('support/browser.js');
  // The server needs a dashboard to start, but only a test in the browser needs the current one.
  return opensPages || !existsSync(stampOf('dashboard')) ? ['cli', 'fonts', 'dashboard'] : ['cli', 'fonts'];
}

ensureInstalled();

const args = ['run', '--configLoader', 'native', ...process.argv.slice(2)];
const { parseCLI } = await import('vitest/node');
// As in Vitest, a filter is any part of a path, in any case, and may end in a line number.
const filters = parseCLI(['vitest', ...args]).filter.map((filter) =>
  relative(root, resolve(root, filter.replace(/:\d+$/, '')))
    .replaceAll('\\', '/')
    .toLowerCase(),
);
const chosen = filesIn('tests')
  .filter((file) => /\.test\.tsx?$/.test(file))
  .filter((file) => filters.length === 0 || filters.some((filter) => file.toLowerCase().includes(filter)));

ensureBuilt([...new Set(chosen.flatMap(partsNeededBy))]);
// Ctrl-C is for Vitest to handle, and the seal cleans up after it.
process.on('SIGINT', () => {});
run(
  process.execPath,
  ['scripts/sealed.js', '--in-memory', 'node', 'node_modules/vitest/vitest.mjs', ...args],
  {
    stdio: 'inherit',
  },
);
