import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Cli } from '../../support/cli.js';
import { scratchFolder } from '../../support/resources.js';

async function scanWithCacheIn(folder: string): Promise<void> {
  const scan = ['scan', '127.0.0.1', '--steps', 'port_scan', '--dry-run'];
  expect((await new Cli().run(scan, { env: { XDG_CACHE_HOME: folder } })).exitCode).toBe(0);
}

test.skipIf(process.platform !== 'linux')(
  'bytecode is reused, unless it is damaged or of another build',
  async () => {
    const folder = scratchFolder();
    await scanWithCacheIn(folder);
    const path = join(folder, 'parapet', readdirSync(join(folder, 'parapet'))[0]!);
    const written = readFileSync(path);
    const hash = written.subarray(0, 64);

    const padded = Buffer.concat([written, Buffer.alloc(8)]);
    writeFileSync(path, padded);
    await scanWithCacheIn(folder);
    expect(readFileSync(path).equals(padded)).toBe(true);

    for (const unusable of [written.subarray(0, 1000), Buffer.from(written).fill('0', 0, 64)]) {
      writeFileSync(path, unusable);
      await scanWithCacheIn(folder);
      const replaced = readFileSync(path);
      expect(replaced.subarray(0, 64)).toEqual(hash);
      expect(replaced.length).toBeGreaterThan(1000);
    }
  },
);

test('a scan runs where no cache can be written', async () => {
  const file = join(scratchFolder(), 'file');
  writeFileSync(file, '');
  await scanWithCacheIn(file);
});
