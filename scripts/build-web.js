// Builds the dashboard twice: as a page of its own in dist/web, and as a React component in dist/react.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import tailwind from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { build } from 'vite';
import { root, run } from './checkout.js';
import { scopeStyles } from './scope-styles.js';
import { withoutSchemas } from './without-schemas.js';

const web = join(root, 'src/web');
const STYLE_PACKAGES = ['tailwindcss', '@fontsource-variable/inter', '@fontsource-variable/jetbrains-mono'];

/** Signed-in pages load the shell, its imports and the commonest components, which compress better as one file. */
const SHELL = [
  /src.web.app.shell.shell\.tsx$/,
  /src.web.components.(?:card|page|form-dialog|field|toggles|severity|filters|tabs)\.tsx$/,
  /src.web.support.(?:format|query)\.ts$/,
  /catalogue.steps\.ts$/,
  /lucide-react.*icons.(?:download|ellipsis|gauge|network|play|search-x|trash)\.m?js$/,
];

const CHUNKS = [
  { name: 'app', tags: ['$initial'], priority: 1 },
  {
    name: 'shell',
    test: (id) => SHELL.some((pattern) => pattern.test(id)),
  },
];

/** Screens import the components through their index, and would otherwise load all of them. */
const pureComponents = {
  name: 'pure-components',
  transform: { filter: { id: /\/src\/web\/components\// }, handler: () => ({ moduleSideEffects: false }) },
};

function buildWith(options) {
  return build({
    root: web,
    configFile: false,
    logLevel: 'warn',
    // Relative, so that one build serves under any prefix.
    base: './',
    plugins: [react(), tailwind(), withoutSchemas, pureComponents],
    define: { 'process.env.NODE_ENV': '"production"' },
    resolve: {
      alias: [
        { find: /^zod$/, replacement: join(web, 'support/zod.ts') },
        { find: /^react-remove-scroll$/, replacement: join(web, 'support/remove-scroll.ts') },
      ],
    },
    // Fonts lie beside the style sheet, wherever its source was.
    experimental: {
      renderBuiltUrl: (file, { hostType }) => (hostType === 'css' ? `./${basename(file)}` : undefined),
    },
    build: { emptyOutDir: true, reportCompressedSize: false, chunkSizeWarningLimit: 600, ...options },
  });
}

function compress(folder) {
  for (const name of readdirSync(folder).filter((each) => /\.(?:js|css)$/.test(each))) {
    const path = join(folder, name);
    const content = readFileSync(path);
    writeFileSync(`${path}.gz`, gzipSync(content, { level: 9 }));
    writeFileSync(
      `${path}.br`,
      brotliCompressSync(content, { params: { [constants.BROTLI_PARAM_QUALITY]: 7 } }),
    );
  }
}

/** @returns The paths of what went into it. */
export async function buildPage() {
  const { output } = await buildWith({
    outDir: join(root, 'dist/web'),
    // `/assets` is a page.
    assetsDir: 'static',
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    rolldownOptions: { output: { codeSplitting: { groups: CHUNKS } } },
  });
  compress(join(root, 'dist/web/static'));
  const modules = output.flatMap(({ moduleIds = [] }) => moduleIds).filter((id) => !id.startsWith('\0'));
  return [
    ...modules.map((id) => relative(root, id)),
    ...STYLE_PACKAGES.map((name) => `node_modules/${name}`),
  ];
}

export async function buildComponent() {
  const outDir = join(root, 'dist/react');
  await buildWith({
    outDir,
    cssCodeSplit: true,
    lib: { entry: { index: 'embed.tsx', styles: 'styles/index.css' }, formats: ['es'] },
    // React is the host's. The router is not, so that it does not meet the host's own.
    rolldownOptions: { external: /^react(?:-dom)?(?:\/|$)/, output: { banner: "'use client';" } },
  });
  const styles = join(outDir, 'styles.css');
  writeFileSync(styles, scopeStyles(readFileSync(styles, 'utf8')));

  const onlyDeclare = [
    '--ignoreConfig',
    '--noCheck',
    '--noResolve',
    '--declaration',
    '--emitDeclarationOnly',
  ];
  const files = ['--jsx', 'react-jsx', '--outDir', outDir, 'src/web/embed.tsx'];
  run(process.execPath, ['node_modules/typescript/bin/tsc', ...onlyDeclare, ...files]);
}
