// Builds the command line: a small entry point, one bundle of all that it loads lazily, and that bundle's bytecode.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { build } from 'esbuild';
import { root } from './checkout.js';

/** The exit code of a scan that could not reach its target. */
const INCOMPLETE = 3;
const SERVER_PROCESSES = ['scan-process', 'call-process', 'job-process'];

// These read files that lie beside them.
const NOT_INLINED = [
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

// CommonJS has no top-level await. Ink has one for React's developer tools, which are not shipped, and one for Yoga.
const inkWithoutAwait = {
  name: 'ink-without-await',
  setup(builder) {
    builder.onResolve({ filter: /^yoga-layout$/ }, () => ({ path: join(root, 'src/cli/ui/layout.ts') }));
    builder.onLoad({ filter: /ink[\\/]build[\\/]devtools\.js$/ }, () => ({ contents: '' }));
    builder.onLoad({ filter: /ink[\\/]build[\\/]reconciler\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replaceAll('isDev()', 'false'),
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

// string-width compiles a pattern of all emoji when it loads, which takes longer than measuring a table of ASCII.
const lazyStringWidth = {
  name: 'lazy-string-width',
  setup(builder) {
    builder.onResolve({ filter: /^string-width$/ }, ({ namespace, path }) =>
      namespace === 'file' ? { path, namespace: 'ascii-first' } : undefined,
    );
    builder.onLoad({ filter: /.*/, namespace: 'ascii-first' }, () => ({
      resolveDir: root,
      contents: `export default (text, options) =>
        typeof text === 'string' && /^[ -~]*$/.test(text) ? text.length : require('string-width').default(text, options);`,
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

/** Leaves the bytecode of what a scan runs. It sends nothing: the gate refuses a name under .invalid unresolved. */
function makeBytecode() {
  const home = mkdtempSync(join(tmpdir(), 'parapet-build-'));
  const scan = ['scan', 'https://build.invalid', '--steps', 'ssl_analysis,web_crawl', '--offline'];
  const { status, stderr } = spawnSync(process.execPath, [join(root, 'dist/cli/main.cjs'), ...scan], {
    cwd: home,
    env: { PARAPET_HOME: home },
  });
  rmSync(home, { recursive: true });
  if (status !== INCOMPLETE) throw new Error(`The built command line does not run:\n${stderr}`);
}

/** @returns The paths of what went into it. */
export async function buildCli() {
  const paths = new Set();
  const entries = await build({
    ...shared,
    entryPoints: ['src/cli/main.ts', 'src/cli/bundle-loader.ts'],
    outdir: 'dist/cli',
    outExtension: { '.js': '.cjs' },
    plugins: [lazyImportsInto(paths), lazyChildProcess],
  });
  for (const name of SERVER_PROCESSES) {
    const path = `src/server/processes/${name}.js`;
    paths.add(path);
    writeFileSync(join(root, `dist/cli/${name}.cjs`), fromBundle(path));
  }

  const table = [...paths].sort().map((path) => `'${path}': () => require('./${path}')`);
  const bundle = await build({
    ...shared,
    stdin: { contents: `module.exports = { ${table.join(', ')} };`, resolveDir: root },
    outfile: 'dist/cli/bundle.cjs',
    external: NOT_INLINED,
    define: { 'process.env.NODE_ENV': '"production"', 'import.meta.url': 'bundleUrl' },
    banner: { js: `'use strict'; const bundleUrl = require('node:url').pathToFileURL(__filename).href;` },
    // A script that is compiled from a cache has no loader of ES modules.
    supported: { 'dynamic-import': false },
    minifyWhitespace: true,
    lineLimit: 200,
    legalComments: 'none',
    write: false,
    plugins: [inkWithoutAwait, lazyStringWidth],
  });
  for (const { path, text } of bundle.outputFiles) writeFileSync(path, inAscii(text));
  makeBytecode();
  return [entries, bundle].flatMap(({ metafile }) => Object.keys(metafile.inputs));
}
