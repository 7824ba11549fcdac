// dependency-cruiser guards the core, but cannot read the JSX of the interfaces.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';

const RELATIVE_IMPORT = /\b(?:from |import[ (])'(\.[^']*)'/g;

/** The files directly in the root count as one folder. */
const folderOf = (file: string): string => dirname(file).split(/[\\/]/)[0]!;

it.each(['src/cli', 'src/server', 'src/web', 'src/web/features'])('%s has no cycle of folders', (root) => {
  let imports = readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.tsx?$/.test(file))
    .flatMap((file) =>
      [...readFileSync(join(root, file), 'utf8').matchAll(RELATIVE_IMPORT)].map(([, path]) => ({
        from: folderOf(file),
        to: folderOf(join(dirname(file), path!)),
        line: `${file} imports ${path}`,
      })),
    )
    .filter(({ from, to }) => from !== to);
  expect(imports.length).toBeGreaterThan(0);

  // An import is on a cycle only if others lead both to it and on from it.
  for (let before = 0; before !== imports.length; ) {
    before = imports.length;
    const [importers, imported] = [imports.map(({ from }) => from), imports.map(({ to }) => to)];
    imports = imports.filter(({ from, to }) => imported.includes(from) && importers.includes(to));
  }
  expect(imports.map(({ line }) => line)).toEqual([]);
});
