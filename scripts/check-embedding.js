// Builds the application in tests/install/host against an installed Parapet, and tries it in a browser.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from './checkout.js';

/** `tsc`, as a user of the package would run it. */
export const USER_COMPILER = [
  join(root, 'node_modules/typescript/bin/tsc'),
  '--strict',
  '--module',
  'nodenext',
  '--skipLibCheck',
];

const { dependencies, devDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const OWN_PACKAGES = ['fastify', '@fastify/static', 'react', 'react-dom', 'react-router-dom'];
const OWN_TYPES = ['@types/node', '@types/react', '@types/react-dom'];

/** What the host installs for itself. */
export const HOST_PACKAGES = [...OWN_PACKAGES, ...OWN_TYPES].map(
  (name) => `${name}@${dependencies[name] ?? devDependencies[name]}`,
);

export async function checkEmbedding(folder) {
  cpSync(join(root, 'tests/install/host'), folder, { recursive: true });
  const options = ['--types', 'node', '--jsx', 'react-jsx', '--noUncheckedSideEffectImports', 'false'];
  run(process.execPath, [...USER_COMPILER, ...options, 'server.ts', 'main.tsx'], { cwd: folder });

  const { build } = await import('esbuild');
  await build({
    absWorkingDir: folder,
    entryPoints: ['main.js'],
    outdir: 'public',
    bundle: true,
    splitting: true,
    format: 'esm',
    loader: { '.woff2': 'file' },
    logLevel: 'warning',
  });

  const vitest = ['node', 'node_modules/vitest/vitest.mjs', 'run', '--configLoader', 'native'];
  run(process.execPath, ['scripts/sealed.js', ...vitest, '--config', 'tests/install/vitest.config.js'], {
    env: { ...process.env, HOST_APP: folder },
  });
}
