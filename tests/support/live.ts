import type { Locator, Page } from 'playwright-core';
import { enqueueJob } from '../../src/core/platform/jobs/timetable.js';
import { shop } from '../labs/shop.js';
import { nucleiLines } from '../labs/tool-reports.js';
import { Cli } from './cli.js';
import { waitFor } from './resources.js';
import { clientOf, fileOf, finished, type Member, type TestServer, tokenOf } from './server.js';

interface Stage {
  /** Signed in as `member`, at `server`. */
  page: Page;
  member: Member;
  server: TestServer;
  /** The server at which the changes are made. */
  otherUrl: string;
  databaseUrl: string;
  /** Is told how long after a change was made the page showed it. */
  onShown?(change: string, milliseconds: number): void;
}

/** Makes each kind of change behind an open page's back, and waits for the page to show it without a reload. */
export async function showChanges({ page, member, server, otherUrl, databaseUrl, onShown }: Stage) {
  const admin = await server.admit(otherUrl, { role: 'admin' });
  const lead = await server.admit(otherUrl, { tier: 'Enterprise' });
  const elsewhere = clientOf(otherUrl, member.accessToken);
  const lab = await shop(['csp']);
  await server.allow(lab.origin);

  const text = (shown: string | RegExp) => page.getByText(shown).filter({ visible: true }).first();
  const open = async (path: string, shown: string | RegExp) => {
    await page.goto(server.url + path);
    await text(shown).waitFor();
    await page.locator('.parapet:not(:has([data-loading]))').waitFor();
  };
  const shows = async (change: string, make: () => Promise<unknown>, sign: Locator, isGone = false) => {
    await sign.waitFor({ state: isGone ? 'visible' : 'hidden' });
    await make();
    const madeAt = performance.now();
    await waitFor(`the page to show: ${change}`, async () => (await sign.isVisible()) !== isGone);
    onShown?.(change, performance.now() - madeAt);
  };
  const update = (changes: object) => () => admin.call('updateUser', { user: member.email, ...changes });

  await open('/dashboard', 'Security Dashboard');
  await shows('A promotion to admin', update({ role: 'admin' }), text('Admin Panel'));
  await shows('A demotion', update({ role: 'user' }), text('Admin Panel'), true);
  await shows('A new tier', update({ tier: 'Enterprise' }), text('Enterprise Dashboard'));

  await open('/dashboard?tab=compliance', 'Overall Compliance');
  const assessed = page.getByText((await text(/requirements assessed/).innerText()).trim(), { exact: true });
  const order = { target: lab.origin, steps: ['web_crawl' as const], browser: false };
  const scan = async () => finished(elsewhere, await elsewhere.call('startScan', order));
  await shows('Compliance after a scan', scan, assessed, true);

  await open('/dashboard', 'Open by Severity');
  const input = nucleiLines([{ host: 'db.corp.test', title: 'From the terminal', level: 4 }]);
  const env = { PARAPET_HOME: server.home, PARAPET_DATABASE_URL: databaseUrl };
  const { id: project } = await member.call('getProject', {});
  const importByCli = () => new Cli().json(['import', '-', '--project', project], { env, input });
  await shows(
    "The overview's list after an import on the command line",
    importByCli,
    text('From the terminal'),
  );

  const asset = await elsewhere.call('createAsset', { target: lab.origin, name: 'Till' });
  await elsewhere.call('startMonitoring', { assets: [asset.id] });
  const isOnline = async () =>
    (await elsewhere.call('getAssetPerformance', { id: asset.id })).status === 'online';
  await waitFor('the first check', isOnline);
  const monitor = server.db.updateTable('monitors').where('asset_id', '=', asset.id);
  await monitor.set({ status: 'offline', failures: 3 }).execute();
  await open('/assets', 'Till');
  const checkAgain = async () => {
    await monitor.set({ due_at: new Date().toISOString() }).execute();
    await enqueueJob(server.db, 'monitors', project);
    await waitFor('the next check', isOnline);
  };
  await shows(
    "An asset's recovery",
    checkAgain,
    page.locator('tbody').getByText('Offline').filter({ visible: true }),
    true,
  );

  await page.getByRole('button', { name: /^Project/ }).click();
  const share = () => admin.call('createProject', { name: 'Harbour', members: [member.email] });
  await shows('A newly shared project', share, page.getByRole('menuitemradio', { name: /Harbour/ }));

  const [{ id: ofTeam }] = (await lead.call('createTeam', { name: 'Blue' })).projects as [any];
  await lead.call(
    'importResults',
    { project: ofTeam },
    fileOf(nucleiLines([{ host: 'a.test', title: 'Of the team' }])),
  );
  const token = tokenOf((await lead.call('inviteMember', { role: 'auditor' })).link!);
  const teamProject = page.getByRole('menuitemradio', { name: /Blue/ });
  await shows('Joining a team', () => elsewhere.call('acceptInvitation', { token }), teamProject);
  await teamProject.click();

  await open('/findings?status=open&status=investigating', 'Of the team');
  const findings = (await lead.call('listFindings', { project: ofTeam })).findings.map(({ id }) => id);
  const triage = () => lead.call('triageFindings', { findings, status: 'investigating' });
  await shows(
    "A colleague's triage",
    triage,
    page.locator('tbody').getByText('Investigating').filter({ visible: true }),
  );
  const remove = () => lead.call('removeMember', { id: member.user.id });
  await shows('Removal from a team', remove, text('Of the team'), true);
  await text(/“Blue.*” is no longer available/).waitFor();
  await text('From the terminal').waitFor();

  const signOut = () => elsewhere.call('signOut', { scope: 'others' });
  await shows('A sign-out from another device', signOut, page.getByRole('button', { name: 'Login' }));
}
