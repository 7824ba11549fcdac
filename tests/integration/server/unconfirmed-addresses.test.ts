import { Kysely } from 'kysely';
import { expect, test } from 'vitest';
import { migrate } from '../../../src/core/platform/store/migrate.js';
import { MIGRATIONS } from '../../../src/core/platform/store/migrations/index.js';
import { sqliteDialect } from '../../../src/core/platform/store/sqlite.js';
import { Vault } from '../../../src/core/platform/store/vault.js';
import { mailbox } from '../../labs/mail.js';
import { Cli } from '../../support/cli.js';
import { scratchFolder, waitFor } from '../../support/resources.js';
import { clientOf, installation, PASSWORD, statusOf, testServer, tokenOf } from '../../support/server.js';

const EMAIL = 'colleague@example.test';
const REFUSAL = 'Nobody has confirmed';

/** Someone has signed up with the address, on a server that sends no mail. */
async function taken(home?: string) {
  const server = await testServer({ home });
  await server.anonymous.call('signUp', { email: EMAIL, password: PASSWORD });
  const { access_token, user } = await server.anonymous.call('signIn', { email: EMAIL, password: PASSWORD });
  const { id } = await server.folder.call('createProject', { name: 'Client' });
  const share = (member = EMAIL) => server.folder.call('updateProject', { id, members: [member] });
  return { server, holder: clientOf(server.url, access_token!), user, project: id, share };
}

test('an address that nobody confirmed is given no project, role or results', async () => {
  const { server, holder, user, project, share } = await taken();
  const { folder } = server;
  expect(user.email_confirmed).toBe(false);
  await holder.call('listProjects', {});
  const finding = { title: 'Open door', severity: 'high', location: 'a.test' } as const;
  for (const attempt of [
    () => share(),
    () => share(user.id),
    () => folder.call('createProject', { name: 'Other', members: [EMAIL] }),
    () => folder.call('updateUser', { user: EMAIL, role: 'moderator' }),
    () => folder.call('updateUser', { user: EMAIL, role: 'admin' }),
    () => folder.call('createUser', { email: EMAIL }),
    () => folder.call('addFinding', { ...finding, project: `${EMAIL}/default` }),
  ])
    await expect(attempt()).rejects.toThrow(REFUSAL);

  const { id } = await folder.call('addFinding', { ...finding, project });
  await folder.call('triageFindings', { project, findings: [id], assignee: EMAIL });
  expect(await statusOf(holder.call('getFinding', { id }))).toBe(404);
  expect(await statusOf(holder.call('updateUser', { user: EMAIL, confirm_email: true }))).toBe(403);
});

test("a team's link confirms nothing, since anyone can make one for any address", async () => {
  const { server, holder, share } = await taken();
  const accomplice = await server.user({ tier: 'Team' });
  await accomplice.call('createTeam', { name: 'Red' });
  const { link } = await accomplice.call('inviteMember', { email: EMAIL, by: 'link' });
  await holder.call('acceptInvitation', { token: tokenOf(link!) });
  await expect(share()).rejects.toThrow(REFUSAL);
});

test('a link that was mailed to the address confirms it', async () => {
  const { server, holder, share } = await taken();
  const { mails, settings } = await mailbox();
  await server.set(settings);
  const lead = await server.user({ tier: 'Team' });
  await lead.call('createTeam', { name: 'Blue' });
  await lead.call('inviteMember', { email: EMAIL, by: 'mail' });
  await holder.call('acceptInvitation', { token: tokenOf(mails[0]!.text) });
  expect((await share()).members).toEqual([EMAIL]);

  await server.anonymous.call('signUp', { email: 'new@example.test', password: PASSWORD });
  const token = tokenOf((await waitFor('the confirmation', () => mails[1])).text);
  expect((await server.anonymous.call('redeemLink', { token })).user.email_confirmed).toBe(true);
});

test('an admin can vouch for it', async () => {
  const cli = new Cli();
  const { holder, project, share } = await taken(cli.home);
  expect((await cli.run(['users', 'list'])).stdout).toMatch(/colleague@example\.test\s+no/);
  expect((await cli.run(['users', 'set', EMAIL, '--confirm-email'])).stdout).toMatch(/example\.test\s+yes/);
  await share();
  expect(await statusOf(holder.call('getProject', { project }))).toBe(200);
});

test("an admin's link confirms it once used, and shuts out whoever had the account", async () => {
  const { server, holder, project, share } = await taken();
  const { link } = await server.folder.call('issueLink', { user: EMAIL });
  await expect(share()).rejects.toThrow(REFUSAL);
  const grant = await server.anonymous.call('redeemLink', {
    token: tokenOf(link),
    password: `${PASSWORD} anew`,
  });
  await share();
  expect(await statusOf(clientOf(server.url, grant.access_token!).call('getProject', { project }))).toBe(200);
  expect(await statusOf(holder.call('getProject', { project }))).toBe(401);
});

test('older accounts are confirmed by what the audit log shows, and their browsers are signed out', async () => {
  const home = scratchFolder();
  const old = new Kysely<any>({ dialect: await sqliteDialect(`${home}/parapet.db`) });
  await migrate(old, 'sqlite', {
    vault: new Vault(`${home}/secret.key`),
    migrations: MIGRATIONS.slice(0, 11),
  });
  const [earlier, at] = ['2026-01-01T00:00:00.000Z', '2026-02-01T00:00:00.000Z'];
  for (const [id, action, detail, when] of [
    ['invited', 'user.create', 'user, Free', at],
    ['mailed', 'session.sign_in', 'confirmation link', at],
    ['federated', 'user.create', 'signed up through Corp ID', at],
    ['walked-in', 'user.create', 'signed up', at],
    ['successor', 'user.create', 'user, Free', earlier],
  ]) {
    const email = `${id}@example.test`;
    await old
      .insertInto('users')
      .values({ id, email, full_name: '', role: 'user', tier: 'Free', created_at: at })
      .execute();
    await old
      .insertInto('audit_log')
      .values({ id, at: when, actor: email, action, subject: email, detail })
      .execute();
  }
  for (const id of ['Mozilla/5.0', 'parapet/1.0']) {
    const times = { access_expires_at: at, expires_at: at, created_at: at, last_used_at: at };
    const session = { id, user_id: 'mailed', access_hash: id, refresh_hash: id, source: '', user_agent: id };
    await old
      .insertInto('sessions')
      .values({ ...session, ...times })
      .execute();
  }
  await old.destroy();

  const { folder, db } = await installation({ home });
  const { users } = await folder.call('listUsers', {});
  expect(users.filter((user) => !user.email_confirmed).map(({ id }) => id)).toEqual([
    'successor',
    'walked-in',
  ]);
  expect(await db.selectFrom('sessions').select('id').execute()).toEqual([{ id: 'parapet/1.0' }]);
});
