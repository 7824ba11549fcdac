// Builds the parts that are named as arguments, or all of them. checkout.js lists the parts.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { buildCli } from './build-cli.js';
import { inputsDigest, PARTS, root, run, stampOf } from './checkout.js';
import { licencesOf } from './licences.js';

// The font packages hold 160 MB of weights and styles. Only the files that PDF reports use are shipped.
function packFonts() {
  const families = JSON.parse(
    readFileSync(join(root, 'src/core/results/formats/export/pdf/font-files.json'), 'utf8'),
  );
  const paths = Object.values(families).flatMap((files) => files.map((file) => `node_modules/${file}`));
  const folder = join(root, 'dist/fonts');
  mkdirSync(folder, { recursive: true });
  for (const path of paths) {
    writeFileSync(
      join(folder, `${basename(path)}.gz`),
      gzipSync(readFileSync(join(root, path)), { level: 3 }),
    );
  }
  writeFileSync(join(folder, 'LICENSES.txt'), licencesOf(paths));
}

async function buildLibrary() {
  await build({
    absWorkingDir: root,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.20',
    logLevel: 'warning',
    entryPoints: {
      index: 'src/index.ts',
      contracts: 'src/core/shared/contracts/index.ts',
      server: 'src/server/index.ts',
    },
    outdir: 'dist/lib',
    packages: 'external',
  });
  run(process.execPath, ['node_modules/typescript/bin/tsc', '--project', 'tsconfig.types.json']);
}

function writeLicences(folder, inputs) {
  writeFileSync(join(root, folder, 'THIRD-PARTY-LICENSES.txt'), licencesOf(inputs));
}

// Loading Vite is slow, so only the parts that need it do.
const web = () => import('./build-web.js');

const BUILDERS = {
  cli: async () => writeLicences('dist/cli', await buildCli()),
  fonts: packFonts,
  library: buildLibrary,
  dashboard: async () => writeLicences('dist/web', await (await web()).buildPage()),
  component: async () => (await web()).buildComponent(),
};

const remove = (path) => rmSync(path, { recursive: true, force: true });

const named = process.argv.slice(2);
const unknown = named.find((part) => !Object.hasOwn(PARTS, part));
if (unknown) throw new Error(`No part is named ${unknown}. Choose from ${Object.keys(PARTS).join(', ')}.`);
if (named.length === 0) remove(join(root, 'dist'));

for (const part of named.length > 0 ? named : Object.keys(PARTS)) {
  // Taken first, so that a file saved during the build leaves the part out of date.
  const digest = inputsDigest(part);
  remove(stampOf(part));
  for (const folder of PARTS[part].folders) remove(join(root, folder));
  await BUILDERS[part]();
  writeFileSync(stampOf(part), digest);
}
