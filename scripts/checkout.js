// What the scripts know about the checkout. They run before anything is installed, so only Node's own modules.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

const buildStamp = join(root, 'dist/.built-from');

function digest(paths) {
  const hash = createHash('sha256');
  for (const path of paths.filter((name) => existsSync(join(root, name)))) {
    hash.update(path).update(readFileSync(join(root, path)));
  }
  return hash.digest('hex');
}

function sourceDigest() {
  const sources = readdirSync(join(root, 'src'), { recursive: true })
    .map((name) => join('src', name))
    .filter((path) => statSync(join(root, path)).isFile());
  const scripts = readdirSync(join(root, 'scripts')).map((name) => join('scripts', name));
  return digest([...sources.sort(), 'package.json', 'package-lock.json', ...scripts]);
}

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

export function isBuilt() {
  return existsSync(buildStamp) && readFileSync(buildStamp, 'utf8') === sourceDigest();
}

export function ensureBuilt() {
  if (isBuilt()) return;
  console.error('Building...');
  run(process.execPath, ['scripts/build.js']);
}

export function markBuilt() {
  writeFileSync(buildStamp, sourceDigest());
}
