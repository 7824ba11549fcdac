// The server validates, so the browser needs the contracts' paths and constants, and seldom a schema.
// These Vite plugins leave out the schemas that it does not use, and zod with them: a fifth of the first load.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { root } from './checkout.js';

/** Tells the bundler that declaring a constant of the contracts has no effect, so an unused one can go. */
const pureContracts = {
  name: 'pure-contracts',
  transform: {
    filter: { id: /\/src\/core\/shared\/contracts\// },
    handler(source) {
      const values = this.parse(source)
        .body.flatMap((statement) => (statement.declaration ?? statement).declarations ?? [])
        .flatMap(({ init }) => init ?? []);
      const markPure = (code, { start, end }) =>
        `${code.slice(0, start)}/* @__PURE__ */ (() => (${code.slice(start, end)}))()${code.slice(end)}`;
      return { code: values.reduceRight(markPure, source), moduleSideEffects: false };
    },
  },
};

/** From the source, so that the dashboard can be built without the library. */
async function loadContracts() {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: ['src/core/shared/contracts/index.ts'],
    bundle: true,
    format: 'esm',
    write: false,
  });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}

function dashboardSource() {
  const web = join(root, 'src/web');
  const files = readdirSync(web, { recursive: true }).filter((name) => /\.tsx?$/.test(name));
  return files.map((name) => readFileSync(join(web, name), 'utf8')).join('\n');
}

/** The table of endpoints names every schema, so the client gets a copy with only what it needs of the calls it names. */
const plainEndpoints = {
  name: 'plain-endpoints',
  load: {
    filter: { id: /\/src\/web\/api\/endpoints\.ts$/ },
    async handler() {
      const { API } = await loadContracts();
      const source = dashboardSource();
      const used = Object.entries(API).filter(([name]) => source.includes(`'${name}'`));
      const rows = used.map(([name, { method, path, access, takesFiles, follows }]) => [
        name,
        { method, path, access, takesFiles, follows },
      ]);
      return `const API = ${JSON.stringify(Object.fromEntries(rows))}; export const endpointOf = (name) => API[name];`;
    },
  },
};

export const withoutSchemas = [pureContracts, plainEndpoints];
