import { beforeAll, describe, expect, test } from 'vitest';
import { mailbox } from '../../labs/mail.js';
import {
  clientOf,
  DATABASES,
  statusOf,
  type TestServer,
  testServer,
  textOf,
  tokenOf,
} from '../../support/server.js';

describe.for(DATABASES)('teams on $engine', ({ isMissing, url }) => {
  const missing = isMissing();
  const it = test.skipIf(missing);
  let server: TestServer;
  beforeAll(async () => {
    if (!missing) server = await testServer({ databaseUrl: await url() });
  });

  async function team(tier: 'Team' | 'Enterprise') {
    const lead = await server.user({ tier });
    const project = (await lead.call('createTeam', { name: 'Blue' })).projects[0]!.id;
    async function join(role: 'admin' | 'analyst' | 'auditor' = 'analyst') {
      const member = await server.user({ tier: 'Free' });
      await member.call('acceptInvitation', {
        token: tokenOf((await lead.call('inviteMember', { role })).link!),
      });
      return member;
    }
    return { lead, project, join };
  }

  it('has five seats, also under parallel invitations, and Enterprise has no limit', async () => {
    const { lead } = await team('Team');
    const invite = (count: number) =>
      Promise.all(Array.from({ length: count }, () => statusOf(lead.call('inviteMember', {}))));
    expect((await invite(7)).sort()).toEqual([200, 200, 200, 200, 403, 403, 403]);
    await server.folder.call('updateUser', { user: lead.email, tier: 'Enterprise' });
    expect(await invite(3)).toEqual([200, 200, 200]);
  });

  it("shares projects and the team's tier with members, and takes both from their tokens on removal", async () => {
    const { lead, project, join } = await team('Team');
    const analyst = await join();
    const pipeline = clientOf(server.url, (await analyst.call('createToken', { name: 'CI' })).token);
    await pipeline.call('addFinding', { project, title: 'Shared', severity: 'low', location: 'a.test' });
    expect((await lead.call('listFindings', { project })).total).toBe(1);
    const profile = { name: 'Web', options: {} };
    expect([
      await statusOf(analyst.call('createProfile', { ...profile, project })),
      await statusOf(analyst.call('createProfile', profile)),
    ]).toEqual([200, 403]);
    expect(await statusOf(analyst.call('inviteMember', {}))).toBe(403);

    await lead.call('removeMember', { id: analyst.user.id });
    expect(await statusOf(pipeline.call('listFindings', { project }))).toBe(404);
    expect((await lead.call('listFindings', { project })).total).toBe(1);
  });

  it('mails an invitation that works once, and only for its address', async () => {
    const { mails, settings } = await mailbox();
    await server.set(settings);
    const [{ lead }, invited, other] = [await team('Team'), await server.user(), await server.user()];
    expect(
      (await lead.call('inviteMember', { email: invited.email, by: 'mail', role: 'auditor' })).link,
    ).toBeNull();
    const token = tokenOf(mails[0]!.text);
    expect(await statusOf(other.call('acceptInvitation', { token }))).toBe(403);
    expect((await invited.call('acceptInvitation', { token })).you.role).toBe('auditor');
    expect(await statusOf(server.anonymous.call('readInvitation', { token }))).toBe(404);
  });

  it("lets no team's Admin touch another team", async () => {
    const [blue, red] = [await team('Team'), await team('Team')];
    const [{ id }, invitation] = [(await blue.join()).user, await blue.lead.call('inviteMember', {})];
    const attempts = [
      red.lead.call('removeMember', { id }),
      red.lead.call('setMemberRole', { id, role: 'admin' }),
      red.lead.call('revokeInvitation', { id: invitation.id }),
      red.lead.call('shareProject', { project: blue.project }),
      red.lead.call('unshareProject', { id: blue.project }),
    ];
    expect(await Promise.all(attempts.map(statusOf))).toEqual([404, 404, 404, 404, 404]);
  });

  it('deletes an account with its data and sessions, but not what its team shares, the audit log or snapshots', async () => {
    const { lead, project, join } = await team('Enterprise');
    const heir = await join('admin');
    const own = (await lead.call('getProject', {})).id;
    for (const place of [own, project])
      await lead.call('addFinding', { project: place, title: 'Kept?', severity: 'high', location: 'a.test' });
    await lead.call('createSchedule', { name: 'Idle', cron: '0 0 29 2 *', tags: ['none'] });
    const snapshot = await lead.call('takeSnapshot', {});
    await server.folder.call('deleteUser', { user: lead.email });

    expect(await statusOf(lead.call('getAccount', {}))).toBe(401);
    for (const table of ['findings', 'assets', 'schedules'] as const)
      expect(await server.db.selectFrom(table).select('id').where('project_id', '=', own).execute()).toEqual(
        [],
      );
    expect((await heir.call('listFindings', { project })).total).toBe(1);
    expect((await server.folder.call('listOrphanedSnapshots', {})).snapshots).toEqual([snapshot]);
    expect(
      await textOf(await server.folder.call('downloadOrphanedSnapshot', { id: snapshot.id, format: 'json' })),
    ).toContain('"frameworks"');
    expect((await server.folder.call('listAudit', { actor: lead.email })).total).toBeGreaterThan(2);
  });
});
