import { beforeAll, describe, expect, test } from 'vitest';
import { runQueuedScan } from '../../../../src/core/results/scans/run-queued.js';
import { GITEA_ADMIN, gitea, lacksGitea } from '../../../labs/gitea.js';
import { shop } from '../../../labs/shop.js';
import { githubLab, jiraLab, type TrackerLab } from '../../../labs/trackers.js';
import { Cli } from '../../../support/cli.js';
import { estateIn } from '../../../support/jobs.js';
import { DATABASES, installation } from '../../../support/server.js';

const LABS = [
  { name: 'GitHub', start: githubLab },
  { name: 'Jira Cloud', start: () => jiraLab('Cloud') },
  { name: 'Jira Data Center', start: () => jiraLab('Data Center') },
];

describe.for(DATABASES)('tickets on $engine', ({ isMissing, url }) => {
  const missing = isMissing();
  const it = test.skipIf(missing);
  let base: Awaited<ReturnType<typeof installation>>;
  beforeAll(async () => {
    if (!missing) base = await installation({ databaseUrl: await url() });
  });

  async function connected({ provider, settings }: Pick<TrackerLab, 'provider' | 'settings'>) {
    const estate = await estateIn(base);
    const { id } = await estate.call('createTracker', { name: 'Backlog', provider, settings });
    const runScans = async () => {
      const { scans } = await estate.call('listScans', { project: [estate.project] });
      for (const scan of scans.filter(({ status }: any) => status === 'pending'))
        await runQueuedScan(base.store, scan.id);
    };
    return {
      ...estate,
      id,
      /** What a server's jobs and its dispatcher would do. */
      async work() {
        await estate.run('tickets', id);
        await runScans();
        await estate.run('tickets', id);
        await estate.run('outbox', id);
      },
      async scanned(origin: string): Promise<any[]> {
        const request = { targets: [origin], steps: ['xss_scan', 'web_security_advanced'], browser: false };
        const scan = await estate.call('startScan', {
          ...request,
          headers: ['Authorization: Bearer made-up-session'],
        });
        await runQueuedScan(base.store, scan.id);
        return (await estate.call('listFindings', { sort: 'location' })).findings;
      },
      byHand: (title: string, more = {}) =>
        estate.call('addFinding', { title, severity: 'high', location: 'https://shop.test/', ...more }),
    };
  }

  it.for(LABS)(
    '$name: closing a ticket retests, and it reopens while the flaw is there',
    async ({ start }) => {
      const [lab, app] = [await start(), await shop(['search', 'greeting', 'redirect'])];
      const { call, work, scanned } = await connected(lab);
      const findings = (await scanned(app.origin)).map(({ id }) => id);
      expect(await call('createTickets', { findings })).toMatchObject({ added: 3 });
      expect(await call('createTickets', { findings })).toMatchObject({ added: 0 });
      expect(lab.issues).toHaveLength(3);

      const at = lab.issues.findIndex(({ title }) => title.includes('/search'));
      const issue = lab.issues[at]!;
      const finding = () => call('getFinding', { id: /Finding: (\w+)/.exec(issue.text)![1] });
      expect(issue.text).toMatch(/Proof.*GET \/search.*curl.*How to fix it/s);
      expect(issue.text).not.toContain('made-up-session');
      expect((await finding()).tickets).toMatchObject([
        { state: 'open', url: expect.stringMatching(`${at + 1}$`) },
      ]);

      issue.isClosed = true;
      await work();
      expect(issue).toMatchObject({ isClosed: false, comments: [expect.stringContaining('still there')] });

      app.flaws.delete('search');
      issue.isClosed = true;
      await work();
      await work();
      expect(issue).toMatchObject({
        isClosed: true,
        comments: [expect.anything(), expect.stringContaining('is fixed')],
      });
      expect(await finding()).toMatchObject({
        status: 'resolved',
        verified: true,
        tickets: [{ state: 'closed', verdict: 'fixed' }],
      });
    },
  );

  it.for(LABS)('$name: a ticket whose response was lost is found, and not made again', async ({ start }) => {
    const lab = await start();
    const { call, run, id, byHand } = await connected(lab);
    for (const title of ['One', 'Two']) await call('createTickets', { findings: [(await byHand(title)).id] });
    const finding = await byHand('Three');
    lab.losesResponse = true;
    const { tickets } = await call('createTickets', { findings: [finding.id] });
    expect(tickets).toMatchObject([{ state: 'waiting', error: expect.stringContaining('502') }]);

    await base.folder.call('syncDestination', { id });
    await run('outbox', id);
    expect(lab.issues).toHaveLength(3);
    expect((await call('getFinding', { id: finding.id })).tickets).toMatchObject([
      { state: 'open', error: null },
    ]);
  });

  it('a ticket that the outbox dropped is made when it is asked for again', async () => {
    const lab = await githubLab();
    const { call, run, id, byHand } = await connected(lab);
    const findings = [(await byHand('One')).id];
    const pause = (paused: boolean) => base.folder.call('updateTracker', { id, paused });
    await pause(true);
    await call('createTickets', { findings });
    await base.store.db.deleteFrom('outbox').where('destination_id', '=', id).execute();
    await pause(false);
    await run('outbox', id);
    expect(lab.issues).toEqual([]);

    expect(await call('createTickets', { findings })).toMatchObject({
      added: 0,
      tickets: [{ state: 'open' }],
    });
    expect(lab.issues).toHaveLength(1);
  });

  it("a target's text stays text, however long", async () => {
    const hostile = '@everyone #12 [x](http://a.test) !a.png! [~admin] {noformat}\n```\nh1. Big\n';
    const [github, jira] = [await githubLab(), await jiraLab('Cloud')];
    for (const lab of [github, jira]) {
      const { call, byHand } = await connected(lab);
      const long = hostile.repeat(100);
      const finding = await byHand('From @everyone', {
        description: long,
        evidence: long,
        remediation: long,
        parameter: '{noformat}```',
      });
      await call('createTickets', { findings: [finding.id] });
    }
    const outsideCode = github.issues[0]!.text.replace(/^(`{3,})\n.*?\n\1$/gms, '');
    expect(github.issues[0]!.title + outsideCode).not.toMatch(/@\w|#\d|(?<!\\)`|(?<!\\)\]\(/);
    const blocks = jira.issues[0]!.text.split(/^\{noformat\}$/m);
    expect(blocks.filter((_, at) => at % 2 === 1).join()).not.toContain('{noformat');
    expect(blocks.filter((_, at) => at % 2 === 0).join()).not.toMatch(/(?<!\\)[{![]|^h1\./m);
  });

  it('a closed ticket stays closed if its risk is accepted, or if nothing can be retested', async () => {
    const lab = await githubLab();
    const { call, work, byHand } = await connected(lab);
    const [accepted, manual] = [await byHand('Accepted'), await byHand('Manual')];
    for (const { id } of [accepted, manual]) await call('createTickets', { findings: [id] });
    await call('triageFindings', {
      findings: [accepted.id],
      status: 'accepted',
      reason: 'Known',
      until: '2099-01-01',
    });
    for (const issue of lab.issues) issue.isClosed = true;
    await work();
    expect(lab.issues).toMatchObject([
      { isClosed: true, comments: [] },
      { isClosed: true, comments: [expect.stringContaining('cannot tell')] },
    ]);
  });

  it('in the data folder, the call waits for a tracker that is slow', async () => {
    const { call, byHand } = await connected(await githubLab({ delayMs: 400 }));
    const { tickets } = await call('createTickets', { findings: [(await byHand('Flaw')).id] });
    expect(tickets).toMatchObject([{ state: 'open' }]);
  });

  it("a verdict never goes to another repository's issue of the same number", async () => {
    const [lab, other] = [await githubLab(), await githubLab({ site: 'other.test' })];
    const { call, run, id, byHand } = await connected(lab);
    await call('createTickets', { findings: [(await byHand('Flaw')).id] });
    lab.issues[0]!.isClosed = true;
    await run('tickets', id);
    other.issues.push({ title: 'Typo', text: 'On the start page', isClosed: true, comments: [] });
    await base.folder.call('updateTracker', { id, settings: other.settings });
    await run('outbox', id);
    expect(other.issues[0]!.comments).toEqual([]);
    expect((await call('listTrackers')).trackers[0].last_error).toContain('no longer leads to');
  });

  it('a ticket that is closed outside the testing hours is retested within them', async () => {
    const [lab, app] = [await githubLab(), await shop(['search'])];
    const { call, work, scanned, project } = await connected(lab);
    await call('createTickets', { findings: [(await scanned(app.origin))[0].id] });
    const hour = (ahead: number) =>
      `${new Date(Date.now() + ahead * 3_600_000).toISOString().slice(11, 13)}:00`;
    const setHours = (hours: string[]) =>
      base.folder.call('updateProject', { id: project, hours, timezone: 'UTC' });
    await setHours([`${hour(3)}-${hour(4)}`]);
    const issue = lab.issues[0]!;
    issue.isClosed = true;
    await work();
    expect(issue.comments).toEqual([]);
    await setHours([]);
    await work();
    expect(issue).toMatchObject({ isClosed: false, comments: [expect.stringContaining('still there')] });
  });

  it('nothing is sent to a repository that is, or has become, public', async () => {
    const lab = await githubLab();
    const { call, byHand } = await connected(lab);
    lab.isPublic = true;
    await expect(connected(lab)).rejects.toThrow('is public');
    const { tickets } = await call('createTickets', { findings: [(await byHand('Flaw')).id] });
    expect(tickets).toMatchObject([{ error: expect.stringContaining('is public') }]);
    expect(lab.issues).toEqual([]);
  });
});

test.skipIf(lacksGitea())("the commands make a ticket in Gitea, which speaks GitHub's API", async () => {
  const [{ origin }, cli] = [await gitea(), new Cli()];
  const api = async (path: string, body?: object): Promise<any> => {
    const authorization = `Basic ${btoa(`${GITEA_ADMIN.user}:${GITEA_ADMIN.password}`)}`;
    const headers = { authorization, 'content-type': 'application/json' };
    const sending = body && { method: 'POST', body: JSON.stringify(body) };
    return (await fetch(`${origin}/api/v1${path}`, { headers, ...sending })).json();
  };
  await api('/user/repos', { name: 'flaws', private: true });
  const { sha1 } = await api('/users/keeper/tokens', {
    name: 'tickets',
    scopes: ['write:issue', 'read:repository'],
  });
  const add = (repository: string) =>
    cli.run(['trackers', 'add', 'github', repository, '--url', `${origin}/api/v1`], {
      env: { PARAPET_TRACKER_TOKEN: sha1 },
    });
  expect(await add('keeper/walls')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('is public'),
  });
  expect(await add('keeper/flaws')).toMatchObject({ exitCode: 0 });

  const { id } = await cli.json([
    'findings',
    'add',
    '--title',
    'Open door',
    '--severity',
    'high',
    '--location',
    'shop.test:80',
  ]);
  expect((await cli.run(['findings', 'ticket', id])).stdout).toContain('/keeper/flaws/issues/1');
  expect((await cli.run(['findings', 'show', id])).stdout).toContain('/keeper/flaws/issues/1 (open)');
  expect(await api('/repos/keeper/flaws/issues')).toMatchObject([
    { title: '[high] Open door: shop.test:80' },
  ]);
});
