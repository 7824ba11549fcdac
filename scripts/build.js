// Builds the command line, the library with its type declarations, and the dashboard.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { buildCli } from './build-cli.js';
import { buildWeb } from './build-web.js';
import { markBuilt, root, run } from './checkout.js';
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

rmSync(join(root, 'dist'), { recursive: true, force: true });

const inlined = await buildCli();
writeFileSync(join(root, 'dist/cli/THIRD-PARTY-LICENSES.txt'), licencesOf(inlined));
packFonts();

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

writeFileSync(join(root, 'dist/web/THIRD-PARTY-LICENSES.txt'), licencesOf(await buildWeb()));

run(process.execPath, ['node_modules/typescript/bin/tsc', '--project', 'tsconfig.types.json']);
markBuilt();
