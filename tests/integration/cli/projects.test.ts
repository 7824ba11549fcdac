import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { file } from '../../labs/daemons.js';
import { shop } from '../../labs/shop.js';
import { Cli } from '../../support/cli.js';
import { lacks } from '../../support/programs.js';
import { Terminal } from '../../support/terminal.js';

test.skipIf(lacks('python3'))(
  'a project is exported whole and without credentials, and a purge leaves no trace of it in the folder',
  async () => {
    const [cli, lab] = [new Cli(), await shop(['search'])];
    const inAcme = (...args: string[]) => [...args, '--project', 'acme'];
    await cli.run(['projects', 'create', 'acme']);
    await cli.run([
      'findings',
      'add',
      '--title',
      'Of another project',
      '--severity',
      'low',
      '--location',
      'a.test',
    ]);
    const { scan, findings } = await cli.scan(
      inAcme(lab.origin, '--steps', 'xss_scan', '-H', 'Authorization: Bearer made-up-secret'),
    );
    await cli.run(
      inAcme(
        'findings',
        'set',
        findings[0]!.id,
        '--note',
        'Confidential remark',
        '--attach',
        file('proof.txt', 'Seen'),
      ),
    );

    await cli.run(['projects', 'export', 'acme', '-o', 'acme.zip']);
    await execa('python3', ['-m', 'zipfile', '-e', 'acme.zip', 'acme'], { cwd: cli.cwd });
    const textsIn = (folder: string) =>
      Object.fromEntries(
        (readdirSync(folder, { recursive: true }) as string[])
          .filter((name) => statSync(join(folder, name)).isFile())
          .map((name) => [name, readFileSync(join(folder, name), 'latin1')]),
      );
    const exported = textsIn(join(cli.cwd, 'acme'));
    expect(JSON.parse(exported['findings.json']!).findings).toMatchObject([{ id: findings[0]!.id }]);
    expect(JSON.parse(exported[`scans/${scan.id}/report.json`]!).scan.status).toBe('completed');
    expect(exported['history.json']).toContain('Confidential remark');
    expect(Object.values(exported)).toContain('Seen');
    expect(Object.values(exported).join()).not.toMatch(/made-up-secret|Of another project/);

    expect((await cli.run(['projects', 'purge', 'acme'])).stderr).toContain('--yes');
    expect(Object.values(textsIn(cli.home)).join()).toContain('Confidential remark');
    await cli.run(['projects', 'purge', 'acme', '--yes']);
    expect(Object.values(textsIn(cli.home)).join()).not.toMatch(/Confidential remark|search\?q=/);
    expect(await cli.json(['findings', 'list'])).toMatchObject([{ title: 'Of another project' }]);
  },
);

test.skipIf(lacks('tmux'))('a purge at a terminal wants the name as it is written', async () => {
  const cli = new Cli();
  await cli.run(['projects', 'create', 'Acme']);
  for (const [typed, outcome] of [
    ['acme', /nothing was erased.*exit 1/s],
    ['Acme', /"Acme" was erased.*exit 0/s],
  ] as const) {
    const terminal = await Terminal.open(cli, ['projects', 'purge', 'acme']);
    await terminal.shows(/Type its name/);
    await terminal.press(typed, 'Enter');
    await terminal.shows(outcome);
  }
  expect(await cli.json(['projects', 'list'])).not.toContainEqual(expect.objectContaining({ name: 'Acme' }));
});
