import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../../../src/core/shared/catalogue/limits.js';
import { site } from '../../../labs/servers.js';
import { Cli } from '../../../support/cli.js';
import { partsOfDocx, rendered, textOfDocx } from '../../../support/formats.js';
import { png } from '../../../support/images.js';
import { madeFinding, madeReport } from '../../../support/made-reports.js';
import { DATABASES, statusOf, testServer, textOf } from '../../../support/server.js';

const asUrl = (image: Buffer) => `data:image/png;base64,${image.toString('base64')}`;

test.for(['the data folder', 'a server'])(
  'a draft on %s outlasts a rescan, and changes only documents',
  async (where) => {
    const [cli, lab] = [new Cli(), await site({ '/': '<p>' })];
    const env: Record<string, string> = {};
    if (where === 'a server') {
      const server = await testServer({ settings: { allow_list: '127.0.0.1' } });
      env.PARAPET_SERVER = server.url;
      env.PARAPET_TOKEN = (await (await server.user()).call('createToken', { name: 'ci' })).token;
    }
    const run = async (...args: string[]) => {
      const { exitCode, stdout, stderr } = await cli.run(args, { env });
      expect(exitCode, stderr).toBe(0);
      return stdout;
    };
    const scan = ['scan', lab.origin, '--steps', 'web_crawl', '--no-browser'];
    const [reworded, omitted] = JSON.parse(await run(...scan, '-f', 'json')).findings;
    const before = await run('report', '-f', 'csv');

    writeFileSync(
      join(cli.cwd, 'summary.txt'),
      Buffer.from('\ufeffMostly sound.\r\n\r\nCafé next.\r\n', 'utf16le'),
    );
    writeFileSync(join(cli.cwd, 'logo.png'), png(50, 20));
    await run(
      'draft',
      'set',
      '--summary-file',
      'summary.txt',
      '--classification',
      'Secret',
      '--logo',
      'logo.png',
    );
    await run('draft', 'reword', reworded.id.slice(0, 8), '--title', 'In my words');
    await run('draft', 'omit', omitted.id, '--section', 'scope');
    expect(await run('report', '-f', 'csv')).toBe(before);
    expect(await run('draft')).toMatch(new RegExp(`Mostly sound\\. Café next.*${omitted.id}.*left out`, 's'));

    const gated = await cli.run([...scan, '--fail-on', 'low', '-f', 'json', '-o', 'a.docx'], { env });
    expect(JSON.parse(gated.stdout).gate.failing).toContain(omitted.id);
    expect(gated.stdout).not.toMatch(/In my words|Mostly sound|Secret/);
    const docx = readFileSync(join(cli.cwd, 'a.docx'));
    const words = await textOfDocx(docx);
    expect(words).toMatch(/Secret.*Mostly sound\. Café next\..*left 1 open finding out.*In my words/);
    for (const gone of [omitted.title, reworded.title, 'Scope and Limits']) expect(words).not.toContain(gone);
    expect([...(await partsOfDocx(docx)).keys()]).toContainEqual(
      expect.stringMatching(/^word\/media\/.*\.png$/),
    );
  },
);

describe.for(DATABASES)('on $engine', ({ isMissing, url }) => {
  test.skipIf(isMissing())('two authors never replace each other unseen', async () => {
    const server = await testServer({ databaseUrl: await url() });
    const [first, second] = [await server.user({ role: 'admin' }), await server.user()];
    const { id: project } = await first.call('createProject', { name: 'Shop', members: [second.email] });
    const write = (author: typeof first, text: string, replaces?: string | null) =>
      author.call('editDraft', {
        project,
        texts: [
          { field: 'title', text },
          { field: 'summary', text, replaces },
        ],
      });

    const race = await Promise.all([
      statusOf(write(first, 'One', null)),
      statusOf(write(second, 'Two', null)),
    ]);
    expect(race.toSorted()).toEqual([200, 409]);
    const [winner, loser, saved] = race[0] === 200 ? [first, second, 'One'] : [second, first, 'Two'];
    await expect(write(loser, 'Three')).rejects.toThrow(`${winner.email} wrote the report's summary`);
    await loser.call('editDraft', { project, texts: [{ field: 'classification', text: 'Internal' }] });
    const { texts } = await loser.call('editDraft', {
      project,
      texts: [{ field: 'summary', text: 'Ours', replaces: saved }],
    });
    expect(texts).toMatchObject({
      title: { text: saved, by: winner.email },
      summary: { text: 'Ours', by: loser.email },
      classification: { text: 'Internal' },
    });

    const [cli, { token }] = [new Cli(), await winner.call('createToken', { name: 'cli' })];
    const env = { PARAPET_SERVER: server.url, PARAPET_TOKEN: token };
    const set = (...flags: string[]) =>
      cli.run(['draft', 'set', '--project', project, '--summary', 'Mine', ...flags], { env });
    expect(await set()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('--force') });
    expect((await set('--force')).exitCode).toBe(0);
  });
});

test('a bad logo, text or finding is refused, and saves nothing', async () => {
  const user = await (await testServer()).user();
  await user.call('addFinding', { title: 'Open door', severity: 'high', location: 'a.test' });
  const summary = { field: 'summary', text: 'Not saved' } as const;
  const logos = [
    Buffer.from('<svg onload="1"/>'),
    png(40, 30).subarray(0, 50),
    png(60_000, 60_000, Buffer.alloc(10)),
    png(2, 2, Buffer.alloc(50_000_000)),
  ];
  for (const logo of logos)
    await expect(
      user.call('editDraft', { texts: [summary, { field: 'logo', text: asUrl(logo) }] }),
    ).rejects.toThrow(/logo/);
  await expect(
    user.call('editDraft', { texts: [summary, { field: 'title', text: 'x'.repeat(201) }] }),
  ).rejects.toThrow('Shorten it to 200');
  await expect(
    user.call('editDraft', { texts: [summary], omit: { findings: ['__proto__'] } }),
  ).rejects.toThrow('no finding');

  expect((await user.call('previewDraft', { texts: [summary] })).html).toContain('Not saved');
  expect(await textOf(await user.call('downloadReport', { format: 'text' }))).not.toContain('Not saved');
});

test('DOCX has heading styles, page numbers and whole links, and a limit', async () => {
  const parts = await partsOfDocx(await rendered(madeReport([madeFinding()]), 'docx'));
  const all = (pattern: RegExp, part = 'word/document.xml') =>
    [...parts.get(part)!.matchAll(pattern)].map(([, found]) => found);
  const used = [...new Set(all(/<w:pStyle w:val="(\w+)"/g))];
  expect(used).toEqual(expect.arrayContaining(['Title', 'Heading1', 'Heading2']));
  expect(all(/w:styleId="(\w+)"/g, 'word/styles.xml')).toEqual(expect.arrayContaining(used));
  expect(all(/<w:bookmarkStart w:name="(\w+)"/g)).toEqual(expect.arrayContaining(all(/w:anchor="(\w+)"/g)));
  const ids = all(/<w:bookmarkEnd w:id="(\d+)"/g);
  expect(new Set(ids).size).toBe(ids.length);
  expect([...parts.values()].join()).toContain('NUMPAGES');

  const many = Array.from({ length: LIMITS.findingsPerDocx + 1 }, () => madeFinding());
  await expect(rendered(madeReport(many), 'docx')).rejects.toThrow('holds at most 1,000 findings');
});
