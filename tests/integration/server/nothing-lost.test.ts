import { writeFileSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { execa } from 'execa';
import { TOTP } from 'otpauth';
import { beforeAll, describe, expect, test } from 'vitest';
import { backUp } from '../../../src/core/features/backup/back-up.js';
import { restore } from '../../../src/core/features/backup/restore.js';
import { now } from '../../../src/core/platform/store/sql.js';
import { dayOf } from '../../../src/core/shared/catalogue/units.js';
import type { Download } from '../../../src/core/shared/contracts/api/index.js';
import { mailbox } from '../../labs/mail.js';
import { scratchFolder, waitFor } from '../../support/resources.js';
import {
  clientOf,
  DATABASES,
  installation,
  type Member,
  PASSWORD,
  statusOf,
  type TestServer,
  testServer,
  textOf,
  tokenOf,
} from '../../support/server.js';

/** The texts of a ZIP file's evidence files, and of its list of missing ones. */
async function evidenceIn({ content }: Download): Promise<string[]> {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'all.zip'), await buffer(content as AsyncIterable<Buffer>));
  await execa('python3', ['-m', 'zipfile', '-e', 'all.zip', '.'], { cwd });
  const names = (await readdir(cwd, { recursive: true })).filter((name) => name.endsWith('.txt'));
  return (await Promise.all(names.map((name) => readFile(join(cwd, name), 'utf8')))).sort();
}

describe.for(DATABASES)('nothing is lost without a word, on $engine', ({ isMissing, url }) => {
  const missing = isMissing();
  const it = test.skipIf(missing);
  let server: TestServer;
  beforeAll(async () => {
    if (!missing)
      server = await testServer({ databaseUrl: await url(), settings: { site_name: 'Acme Security' } });
  });

  async function recruit(lead: Member, role: 'admin' | 'analyst', tier: 'Free' | 'Team' = 'Free') {
    const member = await server.user({ tier });
    await member.call('acceptInvitation', {
      token: tokenOf((await lead.call('inviteMember', { role })).link!),
    });
    return member;
  }

  it('a snapshot keeps its evidence through removal, a purge and a backup', async () => {
    const [user, stranger] = [
      await server.user({ tier: 'Enterprise' }),
      await server.user({ tier: 'Enterprise' }),
    ];
    const { id: project } = await user.call('createProject', { name: 'Client' });
    const change = (more: object) =>
      user.call('updateRequirement', { project, framework: 'soc2', requirement: 'CC1.1', ...more });
    const attach = async (text: string) =>
      (await change({ files: [{ name: `${text}.txt`, content: btoa(text) }] })).files.at(-1)!.id;
    const cited = await attach('cited');
    await user.call('takeSnapshot', { project });
    const { id } = await user.call('takeSnapshot', { project });
    const uncited = await attach('uncited');
    await change({ remove_files: [cited, uncited] });
    await attach('later');

    expect(await textOf(await user.call('getEvidenceFile', { id: cited }))).toBe('cited');
    expect(await statusOf(user.call('getEvidenceFile', { id: uncited }))).toBe(404);
    expect(await statusOf(stranger.call('getEvidenceFile', { id: cited }))).toBe(404);
    const pack = await user.call('downloadAuditPack', { project, from: '2020-01-01', to: dayOf() });
    expect(await evidenceIn(pack)).toEqual(['cited', 'later']);

    await user.call('purgeProject', { id: project });
    const [backup, other] = [join(scratchFolder(), 'all.backup'), await installation()];
    await backUp(server.store, backup);
    await restore(other.store, backup, { force: true });
    const kept = async () =>
      evidenceIn(await other.folder.call('downloadOrphanedSnapshot', { id, format: 'zip' }));
    expect(await kept()).toEqual(['cited']);
    // As for a file that an earlier version erased.
    await other.db.deleteFrom('snapshot_files').execute();
    expect(await kept()).toEqual([expect.stringMatching(/erased before[\s\S]*-cited\.txt/)]);
  });

  it('no change of owner costs a member their seat', async () => {
    const lead = await server.user({ tier: 'Enterprise' });
    const project = (await lead.call('createTeam', { name: 'Blue' })).projects[0]!.id;
    const members = [];
    for (let count = 0; count < 5; count++) members.push(await recruit(lead, 'analyst'));
    const heir = await recruit(lead, 'admin', 'Team');
    await expect(lead.call('updateTeam', { owner: heir.user.id })).rejects.toThrow(
      '2 members would lose their seat',
    );

    await server.folder.call('deleteUser', { user: lead.email });
    expect((await heir.call('getTeam', {})).team).toMatchObject({
      tier: 'Enterprise',
      you: { is_owner: true },
    });
    for (const member of members) expect(await statusOf(member.call('listFindings', { project }))).toBe(200);
    expect((await server.folder.call('listAudit', { action: 'user.tier' })).entries).toMatchObject([
      { subject: heir.email, detail: 'Team to Enterprise' },
    ]);
  });

  it('a project that changes hands gets the name that was chosen, or says which it got', async () => {
    const lead = await server.user({ tier: 'Team' });
    await lead.call('createTeam', { name: 'Blue' });
    const { id } = await lead.call('getProject', {});
    await expect(lead.call('shareProject', { project: id, name: 'blue' })).rejects.toThrow(
      'Choose another name',
    );
    expect(await lead.call('shareProject', { project: id, name: 'Shop' })).toEqual({ name: 'Shop' });
    await lead.call('createProject', { name: 'Shop' });
    expect(await lead.call('unshareProject', { id })).toEqual({ name: `Shop of Blue (${id})` });
  });

  it('a recovery keeps single sign-on unless told otherwise, and says what it did', async () => {
    const user = await server.user();
    await user.call('createToken', { name: 'Nightly' });
    const provider = { label: 'Corp ID', issuer: 'https://id.corp.test', client_id: 'a', client_secret: 'b' };
    await server.db
      .insertInto('sso_providers')
      .values({
        id: 'server',
        team_id: null,
        ...provider,
        creates_accounts: 0,
        domains: '[]',
        saved_by: null,
      })
      .execute();
    const identity = { provider_id: 'server', issuer: provider.issuer, subject: '7', email: 'sam@corp.test' };
    const link = () =>
      server.db
        .insertInto('sso_identities')
        .values({ ...identity, user_id: user.user.id, linked_at: now() })
        .execute();
    const recover = async (more = {}) => {
      const token = tokenOf((await server.folder.call('issueLink', { user: user.email })).link);
      const { notices, access_token } = await server.anonymous.call('redeemLink', {
        token,
        password: PASSWORD,
        ...more,
      });
      const { providers } = await clientOf(server.url, access_token!).call('listIdentities', {});
      return [providers[0]!.identity !== null, ...notices!];
    };
    const unlinked = [false, expect.stringContaining('Corp ID (sam@corp.test) was unlinked')];

    await link();
    expect(await recover()).toEqual([
      true,
      'These API tokens were revoked: Nightly.',
      expect.stringContaining('Corp ID (sam@corp.test) still signs in'),
    ]);
    expect(await recover({ unlink_sso: true })).toEqual(unlinked);
    await link();
    await server.db.updateTable('users').set({ is_confirmed: 0 }).where('id', '=', user.user.id).execute();
    expect(await recover()).toEqual(unlinked);
  });

  it('recovery codes are made anew for the password and a code, and the old ones end', async () => {
    const user = await server.user();
    const { id, secret, uri } = await user.call('enrolFactor', { password: PASSWORD });
    expect(uri).toContain('issuer=Acme%20Security');
    const old = (await user.call('verifyFactor', { id, code: new TOTP({ secret }).generate() }))
      .recovery_codes;
    const renew = (password: string, code: string) => user.call('renewRecoveryCodes', { id, password, code });
    await expect(renew('wrong', old[0]!)).rejects.toThrow('password is wrong');
    await expect(renew(PASSWORD, '')).rejects.toThrow('code is wrong');
    const fresh = (await renew(PASSWORD, old[0]!)).recovery_codes;

    const signIn = (code: string) =>
      statusOf(server.anonymous.call('signIn', { email: user.email, password: PASSWORD, code }));
    expect([await signIn(old[1]!), await signIn(fresh[0]!)]).toEqual([401, 200]);
    expect((await user.call('getAccount', {})).recovery_codes_left).toBe(9);
  });

  it('the owner sets a password only with an address', async () => {
    const { access_token } = await server.anonymous.call('redeemLink', {
      token: tokenOf(await server.ownerLink()),
    });
    const owner = clientOf(server.url, access_token!);
    await expect(owner.call('updateAccount', { password: PASSWORD })).rejects.toThrow('Set an address too');
    const credentials = { email: 'owner@corp.test', password: PASSWORD };
    await owner.call('updateAccount', credentials);
    expect(await statusOf(server.anonymous.call('signIn', credentials))).toBe(200);
  });

  it("mail carries the site's name", async () => {
    const { mails, settings } = await mailbox();
    await server.set(settings);
    const lead = await server.user({ tier: 'Enterprise' });
    await lead.call('createTeam', { name: 'Red' });
    await lead.call('inviteMember', { email: 'next@corp.test', by: 'mail' });
    await lead.call('createChannel', {
      name: 'Mail',
      provider: 'email',
      settings: { recipients: 'soc@corp.test' },
    });
    await server.anonymous.call('recover', { email: lead.email });
    await waitFor('the mails', () => mails.length === 3);
    for (const { text } of mails) {
      expect(text).toContain('From: Acme Security <parapet@example.test>');
      expect(text).not.toContain('Parapet');
    }
  });
});
