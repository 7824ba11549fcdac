// Builds the dashboard as a page of its own, in dist/web.
import { join } from 'node:path';
import tailwind from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { build } from 'vite';
import { root } from './checkout.js';

const web = join(root, 'src/web');

export async function buildWeb() {
  await build({
    root: web,
    configFile: false,
    logLevel: 'warn',
    // Relative, so that one build serves under any prefix.
    base: './',
    plugins: [react(), tailwind()],
    resolve: { alias: [{ find: /^zod$/, replacement: join(web, 'support/zod.ts') }] },
    build: {
      outDir: join(root, 'dist/web'),
      emptyOutDir: true,
      // `/assets` is a page.
      assetsDir: 'static',
      assetsInlineLimit: 0,
      reportCompressedSize: false,
      chunkSizeWarningLimit: 600,
      modulePreload: { polyfill: false },
    },
  });
}
