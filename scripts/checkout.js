// What the scripts know about the checkout. They run before anything is installed, so only Node's own modules.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

const NODE_SOURCES = /^src\/(?!web\/)/;
const BROWSER_SOURCES = /^src\/(?:web|core\/shared\/(?:catalogue|contracts))\//;

/** The parts of the build: the sources that each is made from, and the folders that it writes. */
export const PARTS = {
  cli: { sources: NODE_SOURCES, folders: ['dist/cli'] },
  fonts: { sources: /\/font-files\.json$/, folders: ['dist/fonts'] },
  library: { sources: NODE_SOURCES, folders: ['dist/lib', 'dist/types'] },
  dashboard: { sources: BROWSER_SOURCES, folders: ['dist/web'] },
  component: { sources: BROWSER_SOURCES, folders: ['dist/react'] },
};

/** The files below a folder, as sorted paths from the root with forward slashes. */
export function filesIn(folder) {
  return readdirSync(join(root, folder), { recursive: true })
    .map((name) => `${folder}/${name.replaceAll('\\', '/')}`)
    .filter((path) => statSync(join(root, path)).isFile())
    .sort();
}

/** A digest of everything that a part is built from. */
export function inputsDigest(part) {
  const sources = filesIn('src').filter((path) => PARTS[part].sources.test(path));
  const paths = [...sources, 'package.json', 'package-lock.json', ...filesIn('scripts')];
  const hash = createHash('sha256');
  for (const path of paths.filter((name) => existsSync(join(root, name)))) {
    hash.update(path).update(readFileSync(join(root, path)));
  }
  return hash.digest('hex');
}

/** Holds the digest that a part was built from, once its build has succeeded. */
export const stampOf = (part) => join(root, `dist/.built-${part}`);

/** Runs a command with its output on stderr, so that stdout carries only the product's results. */
export function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: ['ignore', 2, 2], ...options });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

function readJson(...path) {
  return existsSync(join(root, ...path)) ? JSON.parse(readFileSync(join(root, ...path), 'utf8')) : undefined;
}

/** Asks the packages themselves, so that an install made in any way counts and is not repeated. */
function isInstalled() {
  return Object.entries(readJson('package-lock.json').packages).every(
    ([path, { version, optional }]) =>
      path === '' || optional || readJson(path, 'package.json')?.version === version,
  );
}

export function ensureInstalled() {
  if (isInstalled()) return;
  console.error('Installing dependencies...');
  // During a global install from git, npm passes its own destination down through the environment.
  const here = ['--global=false', '--location=project', '--dry-run=false', `--prefix=${root}`];
  const args = ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', ...here];
  const npm = process.env.npm_execpath;
  if (npm?.endsWith('npm-cli.js')) run(process.execPath, [npm, ...args]);
  else run('npm', args);
}

function isCurrent(part) {
  const isThere = [stampOf(part), ...PARTS[part].folders.map((folder) => join(root, folder))].every(
    existsSync,
  );
  return isThere && readFileSync(stampOf(part), 'utf8') === inputsDigest(part);
}

export function isBuilt() {
  return Object.keys(PARTS).every(isCurrent);
}

/** Builds those of the parts whose inputs have changed. */
export function ensureBuilt(parts = Object.keys(PARTS)) {
  const stale = parts.filter((part) => !isCurrent(part));
  if (stale.length === 0) return;
  console.error(`Building ${stale.join(', ')}...`);
  run(process.execPath, ['scripts/build.js', ...stale]);
}
