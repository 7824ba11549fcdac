import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { replaceFile } from '../../../src/core/shared/support/replace-file.js';
import { file } from '../../labs/daemons.js';
import { manyFlaws, nucleiLines } from '../../labs/tool-reports.js';
import { BIN, Cli, inNamespace } from '../../support/cli.js';
import { lacks } from '../../support/programs.js';
import { scratchFolder } from '../../support/resources.js';

const results = (count: number) => file('results.jsonl', nucleiLines(manyFlaws(count)));
const read = (...parts: string[]) => readFileSync(join(...parts), 'utf8');

describe.concurrent('a file that is written', () => {
  test('keeps its mode and the link to it, and is private if it is new', async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'old'), 'old text');
    chmodSync(join(folder, 'old'), 0o664);
    for (const [name, mode] of [
      ['old', 0o664],
      ['new', 0o600],
    ] as const) {
      const link = join(folder, `to-${name}`);
      symlinkSync(name, link);
      await replaceFile(link, ['a', 'b']);
      expect([read(folder, name), statSync(link).mode & 0o777, lstatSync(link).isSymbolicLink()]).toEqual([
        'ab',
        mode,
        true,
      ]);
    }
  });

  test('stays as it was if its content fails midway', async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'old'), 'old text');
    async function* failing() {
      yield 'half';
      throw new Error('no more');
    }
    for (const name of ['old', 'new'])
      await expect(replaceFile(join(folder, name), failing())).rejects.toThrow('no more');
    expect([readdirSync(folder), read(folder, 'old')]).toEqual([['old'], 'old text']);
  });

  test('may be a pipe', async () => {
    const pipe = join(scratchFolder(), 'pipe');
    await execa('mkfifo', [pipe]);
    const [{ stdout }] = await Promise.all([execa('cat', [pipe]), replaceFile(pipe, 'through')]);
    expect([stdout, statSync(pipe).isFIFO()]).toEqual(['through', true]);
  });

  test('may lie in a folder that cannot be written to', async () => {
    const folder = join(scratchFolder(), 'closed');
    mkdirSync(folder);
    writeFileSync(join(folder, 'old'), 'old text');
    chmodSync(folder, 0o500);
    for (const text of ['a text that is longer', 'short']) {
      await replaceFile(join(folder, 'old'), text);
      expect(read(folder, 'old')).toBe(text);
    }
    chmodSync(folder, 0o700);
  });

  test.skipIf(lacks('namespaces'))(
    'outlasts a full disk, and may be mounted by itself or be a descriptor',
    async () => {
      const cli = new Cli();
      const script = `
      parapet() { "${process.execPath}" "${BIN}" "$@"; }
      mkdir disk && mount -t tmpfs -o size=64k disk disk || exit 1
      echo kept > disk/baseline.json
      parapet import ${results(200)} -o disk/baseline.json 2> full.err
      cp disk/baseline.json after.txt; ls -A disk > files.txt
      touch outside.json mounted.json; mount --bind outside.json mounted.json
      { parapet import ${results(2)} -f json -o mounted.json -o /dev/fd/3 3>&1 > /dev/null; echo end; } >> descriptor.txt`;
      await cli.run([], {
        through: [...inNamespace('', ['--mount', '--mount-proc']), 'sh', '-c', script, 'sh'],
      });

      expect(read(cli.cwd, 'full.err')).toContain('the disk is full');
      expect([read(cli.cwd, 'after.txt'), read(cli.cwd, 'files.txt')]).toEqual(['kept\n', 'baseline.json\n']);
      expect(JSON.parse(read(cli.cwd, 'outside.json')).findings).toHaveLength(2);
      expect(read(cli.cwd, 'descriptor.txt')).toBe(`${read(cli.cwd, 'outside.json')}end\n`);
    },
  );
});

describe.concurrent('a lost secret.key', () => {
  async function withLostKey() {
    const cli = new Cli();
    const key = join(cli.home, 'secret.key');
    await cli.run(['import', results(2)]);
    await cli.run(['backup', 'all.backup']);
    renameSync(key, join(cli.cwd, 'lost.key'));
    const encryption = async (...flags: string[]) =>
      (await cli.json(['doctor', ...flags])).find(({ check }: { check: string }) => check === 'Encryption');
    return { cli, key, encryption };
  }

  test('is not replaced unasked, and findings still open', async () => {
    const { cli, key, encryption } = await withLostKey();
    const again = await cli.run(['import', results(3)]);
    expect([again.exitCode, again.stderr]).toEqual([1, expect.stringContaining('secret.key is missing')]);
    expect(await encryption()).toMatchObject({
      status: 'error',
      detail: expect.stringContaining('--new-key'),
    });
    expect(existsSync(key)).toBe(false);
    expect(await cli.json(['findings', 'list'])).toHaveLength(2);

    writeFileSync(key, 'ab'.repeat(32));
    expect(await encryption()).toMatchObject({
      status: 'error',
      detail: expect.stringContaining('not the key'),
    });
    expect((await cli.run(['doctor', '--new-key'])).stderr).toContain('There is a key already');

    rmSync(key);
    expect(await encryption('--new-key')).toMatchObject({
      status: 'warning',
      detail: expect.stringContaining('(scans)'),
    });
    expect((await cli.run(['import', results(3)])).exitCode).toBe(0);
  });

  test('comes back with a backup', async () => {
    const { cli, key, encryption } = await withLostKey();
    await cli.run(['restore', 'all.backup', '--force']);
    expect(read(key)).toBe(read(cli.cwd, 'lost.key'));
    expect(await encryption()).toMatchObject({ status: 'ok' });
  });
});
