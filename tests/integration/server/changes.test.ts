import { sql } from 'kysely';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { TABLE_TOPICS } from '../../../src/core/platform/store/changes/topics.js';
import { importFiles } from '../../../src/core/results/imports/import-files.js';
import type { ChangeList } from '../../../src/index.js';
import { manyFlaws, nucleiLines } from '../../labs/tool-reports.js';
import { waitFor } from '../../support/resources.js';
import { DATABASES, fileOf, type Member, type TestServer, testServer } from '../../support/server.js';

describe.for(DATABASES)('changes on $engine', ({ isMissing, url }) => {
  const missing = isMissing();
  const it = test.skipIf(missing);
  let server: TestServer;
  beforeAll(async () => {
    if (!missing) server = await testServer({ databaseUrl: await url() });
  });

  async function listen({ accessToken }: Member) {
    const { body } = await fetch(`${server.url}/api/v1/changes`, {
      headers: { authorization: `Bearer ${accessToken}`, accept: 'text/event-stream' },
    });
    const parts: string[] = [];
    const ended = body!
      .pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write: (part) => void parts.push(part) }));
    const heard = () =>
      [...parts.join('').matchAll(/^data: (.*)\n/gm)].flatMap(([, data]) =>
        (JSON.parse(data!) as ChangeList).changes.map(({ topic, project_id }) => `${topic} ${project_id}`),
      );
    return { heard, ended, hears: (change: string) => waitFor(change, () => heard().includes(change)) };
  }

  const finding = { title: 'A flaw', severity: 'low', location: 'https://a.test/' } as const;

  it('reach those who can see the project, for as long as they can', async () => {
    const [owner, guest, outsider] = [await server.user(), await server.user(), await server.user()];
    const { id } = await owner.call('createProject', { name: 'Harbour' });
    const share = (members: string[]) => server.folder.call('updateProject', { id, members });
    const [ofGuest, ofOutsider] = [await listen(guest), await listen(outsider)];
    const ofModerator = await listen(await server.user({ role: 'moderator' }));

    await share([guest.email]);
    await ofGuest.hears('access null');
    await owner.call('addFinding', { ...finding, project: id });
    await Promise.all([ofGuest, ofModerator].map(({ hears }) => hears(`findings ${id}`)));

    await share([]);
    await owner.call('createProfile', { project: id, name: 'Weekly', options: {} });
    await ofModerator.hears(`schedules ${id}`);
    for (const member of [guest, outsider]) await member.call('signOut', {});
    await Promise.all([ofGuest.ended, ofOutsider.ended]);
    expect(ofGuest.heard()).not.toContain(`schedules ${id}`);
    expect(ofOutsider.heard().filter((change) => !/^(?:account|site) null$/.test(change))).toEqual([]);
    expect(ofModerator.heard()).not.toContain('admin null');
  });

  it('are listed from a cursor, with a lost project as a change of access', async () => {
    const member = await server.user();
    const { id } = await server.folder.call('createProject', { name: 'Quay', members: [member.email] });
    const after = (await member.call('getSite', {})).changes_cursor!;
    const topics = async () =>
      (await member.call('listChanges', { after })).changes.map(({ topic }) => topic);
    await server.folder.call('addFinding', { ...finding, project: id });
    await waitFor('the finding', async () => (await topics()).includes('findings'));
    expect(await topics()).not.toContain('access');

    await server.folder.call('updateProject', { id, members: [] });
    expect(await topics()).toContain('access');
    expect(await topics()).not.toContain('findings');
    await expect(member.call('listFindings', { project: id })).rejects.toThrow(
      /no longer be shared with you/,
    );
    await expect(member.call('listFindings', { project: 'quay' })).rejects.toThrow(/projects create quay/);
    await expect(member.call('listChanges', { after: 'yesterday' })).rejects.toMatchObject({
      kind: 'invalid',
    });
  });

  it('are announced for what is committed, and for an import once it is whole', async () => {
    const { db, store, folder } = server;
    const { id } = await folder.call('createProject', { name: 'Dock' });
    const note = vi.spyOn(store.changes, 'note');
    const noted = () => note.mock.calls.filter(([, audience]) => audience === id).map(([topic]) => topic);

    const undone = db.transaction().execute(async (trx) => {
      await trx.updateTable('projects').set({ description: 'x' }).where('id', '=', id).execute();
      throw new Error('undone');
    });
    await expect(undone).rejects.toThrow('undone');
    await db.deleteFrom('findings').where('project_id', '=', id).execute();
    expect(noted()).toEqual([]);

    await importFiles(store, fileOf(nucleiLines(manyFlaws(3000))).files, { project: id });
    expect(noted().filter((topic) => topic === 'scans')).toHaveLength(2);
    expect(noted().filter((topic) => topic === 'findings').length).toBeLessThanOrEqual(1);
    note.mockClear();
    await db.updateTable('scans').set({ heartbeat_at: '2030' }).where('project_id', '=', id).execute();
    expect(noted()).toEqual([]);
    note.mockRestore();
  });

  it('can name their audience in every table', async () => {
    for (const table of Object.keys(TABLE_TOPICS).filter((name) =>
      Array.isArray(TABLE_TOPICS[name as never]),
    )) {
      const { numAffectedRows } = await sql`delete from ${sql.table(table)} where 1 = 0`.execute(server.db);
      expect(numAffectedRows, table).toBe(0n);
    }
  });
});
