// Builds the CLI (a small entry point, and a bundle split by command), the library and its type declarations.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { buildWeb } from './build-web.js';
import { markBuilt, root, run } from './checkout.js';

const shared = {
  absWorkingDir: root,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.20',
  logLevel: 'warning',
};

// Ink loads React's developer tools only when asked to; they are not shipped.
const withoutDevtools = {
  name: 'without-devtools',
  setup(builder) {
    builder.onLoad({ filter: /ink[\\/]build[\\/]devtools\.js$/ }, () => ({ contents: '' }));
  },
};

// ink-table calls require() on Ink, which has top-level await. An ES module in between makes that legal.
const inkForInkTable = {
  name: 'ink-for-ink-table',
  setup(builder) {
    builder.onResolve({ filter: /^ink$/ }, ({ kind }) =>
      kind === 'require-call' ? { path: 'ink', namespace: 'ink-components' } : undefined,
    );
    builder.onLoad({ filter: /.*/, namespace: 'ink-components' }, () => ({
      resolveDir: join(root, 'node_modules/ink/build/components'),
      contents: "export { default as Box } from './Box.js'; export { default as Text } from './Text.js';",
    }));
  },
};

// commander loads node:child_process for a feature that is not used here, at a tenth of the time of --help.
const lazyChildProcess = {
  name: 'lazy-child-process',
  setup(builder) {
    builder.onResolve({ filter: /^node:child_process$/ }, ({ importer, path }) =>
      /[\\/]commander[\\/]/.test(importer) ? { path, namespace: 'lazy' } : undefined,
    );
    builder.onLoad({ filter: /.*/, namespace: 'lazy' }, () => ({
      contents: "exports.spawn = (...args) => require('node:child_process').spawn(...args);",
    }));
  },
};

function licencesOf(inputs) {
  const folders = new Set(
    inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
    const files = readdirSync(join(root, folder)).filter((entry) => /^licen[cs]e/i.test(entry));
    const text = files.map((file) => readFileSync(join(root, folder, file), 'utf8').trim()).join('\n\n');
    return `${name} ${version} (${license})\n\n${text}\n`;
  });
  return notices.join(`\n${'-'.repeat(80)}\n\n`);
}

// The font packages hold 160 MB of weights and styles. Only the files that PDF reports use are shipped.
function packFonts() {
  const families = JSON.parse(
    readFileSync(join(root, 'src/core/formats/export/pdf/font-files.json'), 'utf8'),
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

// Whatever the entry point imports lazily becomes an entry point of a later build, beside it in dist/cli.
const lazyModules = new Map();
const keepLazyImports = {
  name: 'keep-lazy-imports',
  setup(builder) {
    builder.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
      if (kind !== 'dynamic-import') return undefined;
      const name = basename(path, '.js');
      lazyModules.set(name, join(resolveDir, path.replace(/\.js$/, '.ts')));
      return { path: `./${name}.js`, external: true };
    });
  },
};

const main = await build({
  ...shared,
  entryPoints: ['src/cli/main.ts'],
  outfile: 'dist/cli/main.cjs',
  format: 'cjs',
  splitting: false,
  plugins: [keepLazyImports, lazyChildProcess],
  metafile: true,
});

// The server's child processes.
for (const name of ['scan-process', 'call-process', 'duty-process'])
  lazyModules.set(name, `src/server/processes/${name}.ts`);

// Packages are inlined because loading them file by file doubles the start-up time.
const buildCommands = (names) =>
  build({
    ...shared,
    entryPoints: Object.fromEntries(names.map((name) => [name, lazyModules.get(name)])),
    outdir: 'dist/cli',
    // These read files that lie beside them.
    external: [
      '@fastify/*',
      '@node-rs/argon2',
      '@photostructure/sqlite',
      'fastify',
      'fontkit',
      'linebreak',
      'nodemailer',
      'pdfkit',
      'openid-client',
      'pg',
      'pg-boss',
      'prom-client',
      'systeminformation',
      'playwright-core',
    ],
    define: { 'process.env.NODE_ENV': '"production"' },
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
    plugins: [withoutDevtools, inkForInkTable],
    metafile: true,
  });
// Shared with the other commands, each would be some seventy chunks, which Node opens all at once.
const APART = ['scan', 'scan-process'];
const commands = await Promise.all([
  ...APART.map((name) => buildCommands([name])),
  buildCommands([...lazyModules.keys()].filter((name) => !APART.includes(name))),
]);
const inlined = [main, ...commands].flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync(join(root, 'dist/cli/THIRD-PARTY-LICENSES.txt'), licencesOf(inlined));
packFonts();

await build({
  ...shared,
  entryPoints: {
    index: 'src/index.ts',
    contracts: 'src/core/contracts/index.ts',
    server: 'src/server/index.ts',
  },
  outdir: 'dist/lib',
  packages: 'external',
});

writeFileSync(join(root, 'dist/web/THIRD-PARTY-LICENSES.txt'), licencesOf(await buildWeb()));

run(process.execPath, ['node_modules/typescript/bin/tsc', '--project', 'tsconfig.types.json']);
markBuilt();
