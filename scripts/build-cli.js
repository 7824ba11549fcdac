// Builds the command line: a small entry point, one bundle of all that it loads lazily, and Ink.
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { build } from 'esbuild';
import { root } from './checkout.js';

const SERVER_PROCESSES = ['scan-process', 'call-process', 'job-process'];
const HEAP_MODULE = 'src/core/shared/support/heap.js';

// These read files that lie beside them, or are large and seldom used.
const NOT_INLINED = [
  '@fastify/*',
  '@node-rs/argon2',
  '@photostructure/sqlite',
  'docx',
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
];

const shared = {
  absWorkingDir: root,
  bundle: true,
  format: 'cjs',
  platform: 'node',
  target: 'node20.20',
  logLevel: 'warning',
  metafile: true,
};

const production = {
  ...shared,
  define: { 'process.env.NODE_ENV': '"production"' },
  minifyWhitespace: true,
  lineLimit: 200,
  legalComments: 'none',
};

/** Sends the bundle's imports of Ink and React to what src/cli/ui/with-ink.ts has loaded. */
const inkAtRunTime = {
  name: 'ink-at-run-time',
  setup(builder) {
    builder.onResolve({ filter: /\/with-ink\.c?js$/ }, () => ({ path: './with-ink.cjs', external: true }));
    builder.onResolve({ filter: /^(?:ink|react|react\/jsx-runtime)$/ }, ({ path }) => ({
      path,
      namespace: 'ink',
    }));
    builder.onLoad({ filter: /.*/, namespace: 'ink' }, ({ path }) => ({
      contents: `module.exports = require('./with-ink.cjs').packages['${path}'];`,
    }));
  },
};

/** Scans need only undici's client, and its index takes 20 ms to load fetch and the rest. */
const undiciClientAlone = {
  name: 'undici-client-alone',
  setup(builder) {
    builder.onResolve({ filter: /^undici$/ }, ({ importer }) =>
      /http[\\/]connections\.ts$/.test(importer) ? { path: 'client', namespace: 'undici' } : undefined,
    );
    builder.onLoad({ filter: /.*/, namespace: 'undici' }, () => ({
      contents: "exports.Client = require('undici/lib/dispatcher/client.js');",
      resolveDir: root,
    }));
  },
};

const fromBundle = (path) => `module.exports = require('./bundle-loader.cjs').load(${JSON.stringify(path)});`;

/** Sends the entry point's lazy imports to the bundle, and notes them in `paths`. */
function lazyImportsInto(paths) {
  return {
    name: 'lazy-imports',
    setup(builder) {
      builder.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir, namespace }) => {
        if (namespace === 'bundled') return { path, external: true };
        if (kind !== 'dynamic-import') return undefined;
        const source = relative(root, join(resolveDir, path)).replaceAll('\\', '/');
        paths.add(source);
        return { path: source, namespace: 'bundled' };
      });
      builder.onLoad({ filter: /.*/, namespace: 'bundled' }, ({ path }) => ({ contents: fromBundle(path) }));
    },
  };
}

/** esbuild leaves other characters only in patterns. Without them, V8 holds the source in half the memory. */
function inAscii(code) {
  return code.replace(/[\x80-\uffff]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** @returns The paths of what went into it. */
export async function buildCli() {
  const paths = new Set([HEAP_MODULE]);
  const main = await build({
    ...shared,
    entryPoints: ['src/cli/main.ts'],
    outfile: 'dist/cli/main.cjs',
    plugins: [lazyImportsInto(paths)],
  });
  for (const name of SERVER_PROCESSES) {
    const path = `src/server/processes/${name}.js`;
    paths.add(path);
    writeFileSync(join(root, `dist/cli/${name}.cjs`), fromBundle(path));
  }

  const table = [...paths].sort().map((path) => `'${path}': () => require('./${path}')`);
  const bundle = await build({
    ...production,
    stdin: { contents: `module.exports = { ${table.join(', ')} };`, resolveDir: root },
    outfile: 'dist/cli/bundle.cjs',
    external: NOT_INLINED,
    define: { ...production.define, 'import.meta.url': 'bundleUrl' },
    // Wrapped here, since the loader would have to copy the whole source to do it.
    banner: {
      js: `(function (module, require, __filename) {'use strict'; const bundleUrl = require('node:url').pathToFileURL(__filename).href;`,
    },
    footer: { js: '})' },
    // A script that is compiled from a cache has no loader of ES modules.
    supported: { 'dynamic-import': false },
    write: false,
    plugins: [inkAtRunTime, undiciClientAlone],
  });
  const [{ path, text }] = bundle.outputFiles;
  writeFileSync(path, inAscii(text));

  const loaders = await build({
    ...shared,
    entryPoints: { 'bundle-loader': 'src/cli/bundle-loader.ts', 'with-ink': 'src/cli/ui/with-ink.ts' },
    outdir: 'dist/cli',
    outExtension: { '.js': '.cjs' },
    external: ['./ink-packages.js'],
    define: {
      BUNDLE_HASH: `"${createHash('sha256').update(text).digest('hex')}"`,
      HEAP_MODULE: `"${HEAP_MODULE}"`,
    },
  });
  const ink = await build({
    ...production,
    entryPoints: ['src/cli/ui/ink-packages.ts'],
    outdir: 'dist/cli',
    format: 'esm',
    // Ink imports React's developer tools where DEV is set. Split off, they need not be installed.
    splitting: true,
    external: ['react-devtools-core'],
    // For the CommonJS packages that are inlined.
    banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url);" },
  });
  return [main, bundle, loaders, ink].flatMap(({ metafile }) => Object.keys(metafile.inputs));
}
