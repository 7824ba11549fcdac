// What the scripts know about the checkout. They run before anything is installed, so only Node's own modules.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

const installStamp = join(root, 'node_modules/.parapet-installed');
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
  return digest([...sources.sort(), 'package.json', 'package-lock.json', 'scripts/build.js']);
}

function stampMatches(stamp, expected) {
  return existsSync(stamp) && readFileSync(stamp, 'utf8') === expected;
}

/** Runs a command with its output on stderr, so that stdout carries only the product's results. */
export function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: ['ignore', 2, 2], ...options });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

export function ensureInstalled() {
  const lock = digest(['package-lock.json']);
  if (stampMatches(installStamp, lock)) return;
  console.error('Installing dependencies...');
  // During a global install from git, npm passes its own destination down through the environment.
  const here = ['--global=false', '--location=project', '--dry-run=false', `--prefix=${root}`];
  const args = ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', ...here];
  const npm = process.env.npm_execpath;
  if (npm?.endsWith('npm-cli.js')) run(process.execPath, [npm, ...args]);
  else run('npm', args);
  markInstalled();
}

export function markInstalled() {
  writeFileSync(installStamp, digest(['package-lock.json']));
}

export function ensureBuilt() {
  if (stampMatches(buildStamp, sourceDigest())) return;
  console.error('Building...');
  run(process.execPath, ['scripts/build.js']);
}

export function markBuilt() {
  writeFileSync(buildStamp, sourceDigest());
}
