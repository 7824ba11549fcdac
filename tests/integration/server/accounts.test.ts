import { sql } from 'kysely';
import { TOTP } from 'otpauth';
import { beforeAll, describe, expect, test } from 'vitest';
import { fromNow } from '../../../src/core/platform/store/sql.js';
import { mailbox } from '../../labs/mail.js';
import { waitFor } from '../../support/resources.js';
import {
  clientOf,
  DATABASES,
  PASSWORD,
  statusOf,
  type TestServer,
  testServer,
  tokenOf,
} from '../../support/server.js';

const refusalOf = (call: Promise<unknown>) =>
  call.then(
    () => 'accepted',
    ({ status, body }) => `${status} ${body}`,
  );

describe.for(DATABASES)('accounts on $engine', ({ isMissing, url }) => {
  const missing = isMissing();
  const it = test.skipIf(missing);
  let server: TestServer;
  beforeAll(async () => {
    if (!missing) server = await testServer({ databaseUrl: await url() });
  });
  const as = (token: string | null) => clientOf(server.url, token!);
  const signIn = (email: string, password = PASSWORD, code?: string) =>
    server.anonymous.call('signIn', { email, password, code });
  const refresh = (refresh_token: string | null) =>
    server.anonymous.call('signIn', { grant_type: 'refresh_token', refresh_token: refresh_token! });

  it("the owner's link works once, and the owner then sets an address and a password", async () => {
    const [outdated, token] = [tokenOf(await server.ownerLink()), tokenOf(await server.ownerLink())];
    const uses = await Promise.allSettled(
      [1, 2, 3].map(() => server.anonymous.call('redeemLink', { token })),
    );
    const grants = uses.flatMap((use) => (use.status === 'fulfilled' ? [use.value] : []));

    expect(grants).toMatchObject([
      { user: { is_owner: true, role: 'admin', subscription_tier: 'Enterprise', email: null } },
    ]);
    expect(await statusOf(server.anonymous.call('redeemLink', { token: outdated }))).toBe(401);
    await as(grants[0]!.access_token).call('updateAccount', {
      email: 'Owner@Example.test',
      password: PASSWORD,
    });
    expect((await signIn(' owner@example.TEST ')).user.is_owner).toBe(true);
  });

  it('signs up as a Free user, and keeps the password as Argon2id and every token hashed', async () => {
    await expect(
      server.anonymous.call('signUp', { email: 'new@example.test', password: 'short' }),
    ).rejects.toThrow('Weak password');
    await expect(server.anonymous.call('signUp', { email: 'new@example.test' })).rejects.toThrow(
      'You must provide',
    );
    await expect(server.anonymous.call('signUp', { email: 'new', password: PASSWORD })).rejects.toThrow(
      'e-mail address',
    );
    await server.anonymous.call('signUp', {
      email: 'new@example.test',
      password: 'pa\u0308sswort-pa\u0308sswort',
    });
    const grant = await signIn('new@example.test', 'pässwort-pässwort');
    const { token } = await as(grant.access_token).call('createToken', { name: 'ci' });
    const { link } = await server.folder.call('issueLink', { user: 'new@example.test' });

    expect(grant.user).toMatchObject({ role: 'user', subscription_tier: 'Free' });
    const tables = ['users', 'sessions', 'api_tokens', 'links', 'audit_log'];
    const stored = JSON.stringify(
      await Promise.all(tables.map((table) => sql`select * from ${sql.table(table)}`.execute(server.db))),
    );
    expect(stored).toContain('$argon2id$');
    for (const secret of ['sswort', grant.access_token!, grant.refresh_token!, token, tokenOf(link)])
      expect(stored).not.toContain(secret);
  });

  it('gives no hint whether an address has an account', async () => {
    const { email } = await server.user();
    const signUp = (address: string) =>
      server.anonymous.call('signUp', { email: address, password: 'another password' });

    expect(await refusalOf(signIn(email, 'wrong'))).toBe(
      await refusalOf(signIn('nobody@example.test', 'wrong')),
    );
    expect(await signUp(email)).toEqual(await signUp('free@example.test'));
    expect(await statusOf(signIn(email))).toBe(200);
    const other = await server.user();
    const change = (to: string) =>
      refusalOf(other.call('updateAccount', { email: to, current_password: PASSWORD }));
    expect(await change(email)).toBe(await change('nobody@example.test'));
  });

  it('rotates refresh tokens, and ends the session of one that comes back', async () => {
    const first = await signIn((await server.user()).email);
    const rivals = await Promise.allSettled([refresh(first.refresh_token), refresh(first.refresh_token)]);
    const [second, ...others] = rivals.flatMap((one) => (one.status === 'fulfilled' ? [one.value] : []));

    expect(others).toEqual([]);
    expect(await statusOf(as(first.access_token).call('getAccount', {}))).toBe(401);
    expect(await statusOf(as(second!.access_token).call('getAccount', {}))).toBe(200);
    await server.db
      .updateTable('spent_tokens')
      .set({ spent_at: fromNow(-60_000) })
      .execute();
    await expect(refresh(first.refresh_token)).rejects.toThrow('Session Expired');
    expect(await statusOf(as(second!.access_token).call('getAccount', {}))).toBe(401);
    expect(await statusOf(refresh(second!.refresh_token))).toBe(401);
  });

  it('a client renews its own session, until that has run out', async () => {
    const { email, user } = await server.user();
    const client = clientOf(server.url);
    await client.signIn(email, PASSWORD);
    const age = (column: string) =>
      server.db
        .updateTable('sessions')
        .set({ [column]: fromNow(-1) })
        .where('user_id', '=', user.id)
        .execute();

    await age('access_expires_at');
    expect(await Promise.all([1, 2, 3].map(() => statusOf(client.call('getAccount', {}))))).toEqual([
      200, 200, 200,
    ]);
    await Promise.all([age('access_expires_at'), age('expires_at')]);
    await expect(client.call('getAccount', {})).rejects.toThrow('Session Expired');
  });

  it('lists and ends sessions, and a new password ends the others', async () => {
    const user = await server.user();
    const [second, third] = [
      as((await signIn(user.email)).access_token),
      as((await signIn(user.email)).access_token),
    ];
    const { sessions } = await second.call('listSessions', {});
    expect(sessions).toHaveLength(3);
    await user.call('revokeSession', { id: sessions.find(({ is_current }) => is_current)!.id });
    expect(await statusOf(second.call('getAccount', {}))).toBe(401);

    await expect(user.call('updateAccount', { password: 'a new password' })).rejects.toThrow(
      'current password is wrong',
    );
    await user.call('updateAccount', { password: 'a new password', current_password: PASSWORD });
    expect([await statusOf(third.call('getAccount', {})), await statusOf(signIn(user.email))]).toEqual([
      401, 401,
    ]);
    await user.call('signOut', {});
    expect([
      await statusOf(user.call('getAccount', {})),
      await statusOf(signIn(user.email, 'a new password')),
    ]).toEqual([401, 200]);
  });

  it('asks for a second factor, takes each code once, and no link gets round it', async () => {
    const user = await server.user();
    const { id, secret, uri } = await user.call('enrolFactor', { password: PASSWORD });
    const now = Date.now();
    const code = (periods: number) => new TOTP({ secret }).generate({ timestamp: now + periods * 30_000 });
    expect(uri).toMatch(/^otpauth:\/\/totp\/Parapet:/);
    expect(await statusOf(signIn(user.email))).toBe(200);
    await expect(user.call('verifyFactor', { id, code: code(5) })).rejects.toThrow('code is wrong');
    const { recovery_codes: codes } = await user.call('verifyFactor', { id, code: code(0) });

    await expect(signIn(user.email)).rejects.toMatchObject({ kind: 'code_required' });
    await expect(signIn(user.email, 'wrong')).rejects.toMatchObject({ kind: 'unauthenticated' });
    expect(await statusOf(signIn(user.email, PASSWORD, code(0)))).toBe(401);
    for (const once of [code(1), codes[0]!.toUpperCase()]) {
      expect(
        (await Promise.all([1, 2].map(() => statusOf(signIn(user.email, PASSWORD, once))))).sort(),
      ).toEqual([200, 401]);
    }
    expect((await user.call('getAccount', {})).recovery_codes_left).toBe(9);
    expect(JSON.stringify(await server.db.selectFrom('factors').selectAll().execute())).not.toContain(secret);
    await expect(user.call('enrolFactor', { password: PASSWORD })).rejects.toThrow('on already');

    const recovery = {
      token: tokenOf((await server.folder.call('issueLink', { user: user.email })).link),
      password: PASSWORD,
    };
    await expect(server.anonymous.call('redeemLink', recovery)).rejects.toMatchObject({
      kind: 'code_required',
    });
    const recovered = as(
      (await server.anonymous.call('redeemLink', { ...recovery, code: codes[1] })).access_token,
    );
    await recovered.call('removeFactor', { id, password: PASSWORD, code: codes[2]! });
    expect(await statusOf(signIn(user.email))).toBe(200);
  });

  it('a token keeps to its scope, its expiry and its user', async () => {
    const admin = await server.user({ role: 'admin' });
    const [write, whole] = [
      await admin.call('createToken', { name: 'a', expires_in_days: 1 }),
      await admin.call('createToken', { name: 'b', scope: 'admin' }),
    ];
    const listUsers = (token: string) => statusOf(as(token).call('listUsers', {}));

    expect([await listUsers(write.token), await listUsers(whole.token)]).toEqual([403, 200]);
    expect(await statusOf(as(whole.token).call('createToken', { name: 'more' }))).toBe(403);
    const share = (token: string) =>
      statusOf(as(token).call('updateProject', { id: 'default', members: [] }));
    expect([await share(write.token), await share(whole.token)]).toEqual([403, 200]);
    await server.folder.call('updateUser', { user: admin.email, role: 'user' });
    expect(await listUsers(whole.token)).toBe(403);
    await server.db
      .updateTable('api_tokens')
      .set({ expires_at: fromNow(-1) })
      .where('id', '=', write.id)
      .execute();
    await admin.call('revokeToken', { id: whole.id });
    expect([await listUsers(write.token), await listUsers(whole.token)]).toEqual([401, 401]);
  });

  it("an admin's token cannot take over its own account", async () => {
    const admin = await server.user({ role: 'admin' });
    const token = as((await admin.call('createToken', { name: 'a', scope: 'admin' })).token);
    const user = admin.email;

    expect(await statusOf(token.call('issueLink', { user }))).toBe(403);
    expect(await statusOf(token.call('updateUser', { user, reset_two_factor: true }))).toBe(403);
    expect(await statusOf(token.call('updateUser', { user, email: 'taker@example.test' }))).toBe(403);
    expect(await statusOf(token.call('issueLink', { user: (await server.user()).email }))).toBe(200);
    await server.folder.call('updateUser', { user, role: 'user' });
  });

  it('keeps its last admin, even when two remove each other at once', async () => {
    const demote = (user: string) => ({ user, role: 'user' }) as const;
    await expect(server.folder.call('updateUser', demote('owner'))).rejects.toThrow('last admin');
    const [a, b] = [await server.user({ role: 'admin' }), await server.user({ role: 'admin' })];
    await expect(a.call('deleteUser', { user: 'owner' })).rejects.toThrow('cannot be deleted');
    await a.call('updateUser', demote('owner'));

    await Promise.allSettled([a.call('updateUser', demote(b.email)), b.call('updateUser', demote(a.email))]);
    const { users } = await server.folder.call('listUsers', { role: 'admin' });
    expect(users).toHaveLength(1);
    await expect(server.folder.call('deleteUser', { user: users[0]!.id })).rejects.toThrow('last admin');
    expect(
      (await server.anonymous.call('redeemLink', { token: tokenOf(await server.ownerLink()) })).user.role,
    ).toBe('admin');
  });

  it('deleting a user keeps what is shared, and the audit log', async () => {
    const [leaver, heir] = [await server.user(), await server.user()];
    const [shared, own] = [
      await leaver.call('createProject', { name: 'web' }),
      await leaver.call('createProject', { name: 'own' }),
    ];
    await heir.call('createProject', { name: 'web' });
    await leaver.call('addFinding', { project: 'web', title: 'Kept', severity: 'low', location: 'a.test' });
    await leaver.call('addFinding', { project: 'own', title: 'Gone', severity: 'low', location: 'a.test' });
    await server.folder.call('updateProject', { id: shared.id, members: [heir.email] });
    await leaver.call('changeTier', { tier: 'Team' });
    await server.folder.call('deleteUser', { user: leaver.email });

    expect(await statusOf(leaver.call('getAccount', {}))).toBe(401);
    expect((await heir.call('listFindings', { project: shared.id })).findings).toMatchObject([
      { title: 'Kept' },
    ]);
    await expect(server.folder.call('getProject', { project: own.id })).rejects.toThrow('no project');
    const { entries } = await server.folder.call('listAudit', { actor: leaver.email });
    expect(entries.map(({ action }) => action)).toEqual([
      'user.tier',
      'project.create',
      'project.create',
      'session.sign_in',
      'user.password',
    ]);
    expect(entries[0]).toMatchObject({ detail: 'Professional to Team', source: '127.0.0.1' });
    expect((await server.folder.call('listAudit', { action: 'user', limit: 1 })).entries).toMatchObject([
      { action: 'user.delete', subject: leaver.email },
    ]);
  });

  it('with mail, an account waits for its link, and a password is recovered', async () => {
    await expect(server.anonymous.call('recover', { email: 'a@example.test' })).rejects.toThrow(
      'Ask an admin',
    );
    const { mails, settings } = await mailbox();
    await server.set(settings);
    const next = async (to: string) =>
      (await waitFor('a mail', () => mails.splice(mails.findIndex((mail) => mail.to === to) >>> 0, 1)[0]))
        .text;
    const email = 'mailed@example.test';
    const signUp = (password: string, redirect_to?: string) =>
      server.anonymous.call('signUp', { email, password, redirect_to });

    expect(await signUp(PASSWORD, '//elsewhere.test/')).toEqual({ confirm_by_mail: true });
    const confirmation = await next(email);
    expect(confirmation).toContain(`${server.url}/auth#link=`);
    expect(confirmation).not.toContain('elsewhere');
    expect(await statusOf(signIn(email))).toBe(401);
    const session = as(
      (await server.anonymous.call('redeemLink', { token: tokenOf(confirmation) })).access_token,
    );
    const token = as((await session.call('createToken', { name: 'left by a thief' })).token);
    expect(await signUp('an intruder chose this')).toEqual({ confirm_by_mail: true });
    expect(await next(email)).not.toContain('#link=');

    expect(await server.anonymous.call('recover', { email: 'nobody@example.test' })).toEqual(
      await server.anonymous.call('recover', { email }),
    );
    const recovery = tokenOf(await next(email));
    await expect(server.anonymous.call('redeemLink', { token: recovery, password: 'short' })).rejects.toThrow(
      'Weak password',
    );
    await server.anonymous.call('redeemLink', { token: recovery, password: 'a new password' });
    expect(
      await Promise.all([session, token].map((client) => statusOf(client.call('getAccount', {})))),
    ).toEqual([401, 401]);
    expect(await statusOf(signIn(email, 'a new password'))).toBe(200);
    expect(mails).toEqual([]);
  });
});
