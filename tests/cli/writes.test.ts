import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Cli } from '../support/cli.js';

describe('allowing writes', () => {
  const DRY = ['scan', 'http://a.test/', '--dry-run'];

  test('the plan shows what the flags and variables allow', async () => {
    const cli = new Cli();
    expect((await cli.run(DRY)).stdout).toMatch(/^writes +none .*--submit/m);
    expect(await cli.json([...DRY, '--submit', '/a,/b', '--submit', '/c?ids=1,2'])).toMatchObject({
      submit: ['/a', '/b', '/c?ids=1,2'],
      allow_writes: false,
    });
    const { stdout } = await cli.run([...DRY, '--no-forms'], { env: { PARAPET_ALLOW_WRITES: 'yes' } });
    expect(stdout).toMatch(/writes +everywhere.*\n +no form is sent\nnotices +Forms are turned off/);
  });

  test('a bad pattern, or too many, are refused before a scan is stored', async () => {
    const cli = new Cli();
    const scan = (...patterns: string[]) =>
      cli.run(['scan', 'http://a.test/', ...patterns.flatMap((pattern) => ['--submit', pattern])]);
    expect(await scan('contact')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('is not a path'),
    });
    expect((await scan(...Array.from({ length: 201 }, (_, at) => `/p${at}`))).stderr).toMatch(/submit.*200/);
    expect(await cli.json(['scans', 'list'])).toEqual([]);
  });

  test('only a file that was named can allow them, and no preference', async () => {
    const cli = new Cli();
    writeFileSync(join(cli.cwd, 'parapet.yaml'), 'submit: [/contact]\nallowWrites: true\n');
    const found = await cli.run([...DRY, '-f', 'json']);
    expect(JSON.parse(found.stdout)).toMatchObject({ submit: [], allow_writes: false });
    expect(found.stderr).toMatch(/Ignored "submit".*\nIgnored "allowWrites"/);
    expect(await cli.json([...DRY, '--config', 'parapet.yaml'])).toMatchObject({
      submit: ['/contact'],
      allow_writes: true,
    });
    expect((await cli.run(['config', 'set', 'allow_writes', 'true'])).stderr).toContain('cannot be saved');
  });
});
