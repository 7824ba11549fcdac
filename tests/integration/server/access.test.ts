import type { AddressInfo } from 'node:net';
import Fastify, { type RouteOptions } from 'fastify';
import { beforeAll, describe, expect, test } from 'vitest';
import { authenticate } from '../../../src/core/access/accounts/authenticate.js';
import { perform } from '../../../src/core/api/perform.js';
import { readSettings } from '../../../src/core/platform/settings/settings.js';
import {
  ACCESS_LEVELS,
  type ApiClient,
  CALL_NAMES,
  type CallName,
  changesNothing,
  endpointOf,
} from '../../../src/index.js';
import { parapet } from '../../../src/server/index.js';
import { guardRoutes } from '../../../src/server/plugins/guard.js';
import { feedSources } from '../../labs/feeds.js';
import { shop } from '../../labs/shop.js';
import { nucleiLines } from '../../labs/tool-reports.js';
import { atEnd } from '../../support/resources.js';
import {
  clientOf,
  DATABASES,
  fileOf,
  finished,
  installation,
  type Member,
  NO_LIMITS,
  PASSWORD,
  textOf,
  tokenOf,
} from '../../support/server.js';
import { madeWithheld, plant } from '../../support/writes.js';
import { assetsCalls } from './access/assets.js';
import { complianceCalls } from './access/compliance.js';
import { contentCalls } from './access/content.js';
import { monitoringCalls } from './access/monitoring.js';
import { notificationsCalls } from './access/notifications.js';
import { operationsCalls } from './access/operations.js';
import { schedulesCalls } from './access/schedules.js';
import { siemCalls } from './access/siem.js';
import { teamsCalls } from './access/teams.js';
import { ticketsCalls } from './access/tickets.js';
import { traced, unfollowed } from './access/topics.js';
import { warningsCalls } from './access/warnings.js';
import type { Calls, Use } from './access/world.js';

type Outcome = 'allowed' | 'unauthenticated' | 'forbidden' | 'not_found' | 'tier';

const CALLERS = ['anonymous', 'outsider', 'lower tier', 'moderator', 'admin', 'reading token'] as const;

const SECRET = 'only-for-alice';

const AREAS = [
  assetsCalls,
  schedulesCalls,
  monitoringCalls,
  warningsCalls,
  siemCalls,
  notificationsCalls,
  complianceCalls,
  teamsCalls,
  ticketsCalls,
  contentCalls,
  operationsCalls,
];

function expected(name: CallName, use: Use, caller: (typeof CALLERS)[number]): Outcome {
  const endpoint = endpointOf(name);
  if (endpoint.access === 'public' || caller === 'admin') return 'allowed';
  if (caller === 'anonymous') return 'unauthenticated';
  if (endpoint.access === 'admin') return 'forbidden';
  if (caller === 'reading token')
    return changesNothing(endpoint) && endpoint.access === 'user' ? 'allowed' : 'forbidden';
  if (endpoint.tier && caller === 'lower tier') return 'tier';
  if (name === 'uploadApp' && caller === 'lower tier') return 'tier';
  if (use === 'own') return 'allowed';
  if (caller === 'outsider') return 'not_found';
  if (use === 'read') return 'allowed';
  if (caller === 'moderator' || use === 'rules') return 'forbidden';
  return use === 'scan' ? 'tier' : 'allowed';
}

async function world(databaseUrl: string) {
  const base = await installation({ databaseUrl, settings: { max_queued_scans: 100 } });
  const [host, routes] = [Fastify(), [] as RouteOptions[]];
  host.addHook('onRoute', (route) => void routes.push(route));
  await host.register(parapet, { prefix: '/security', home: base.home, databaseUrl, isExposed: false });
  await host.listen({ host: '127.0.0.1', port: 0 });
  atEnd(() => {
    host.server.closeAllConnections();
    return host.close();
  });
  const url = `http://127.0.0.1:${(host.server.address() as AddressInfo).port}/security`;

  const lab = await shop(['search']);
  await base.set({ allow_list: lab.endpoint });
  const sources = await feedSources();
  const alice = await base.admit(url, { tier: 'Enterprise' });
  const members = {
    outsider: await base.admit(url, { tier: 'Enterprise' }),
    'lower tier': await base.admit(url, { tier: 'Free' }),
    moderator: await base.admit(url, { role: 'moderator', tier: 'Enterprise' }),
    admin: await base.admit(url, { role: 'admin', tier: 'Enterprise' }),
  };
  const { id: project } = await alice.call('createProject', { name: SECRET });
  await base.folder.call('updateProject', { id: project, members: [members['lower tier'].email] });
  const order = { project, target: lab.origin, modules: ['xss_scan'] };
  const [earlier, { id }] = [
    await finished(alice, await alice.call('startScan', order)),
    await finished(alice, await alice.call('startScan', order)),
  ];
  const [finding] = (await alice.call('listFindings', { project })).findings;
  const attachments = [{ name: 'proof.txt', content: btoa(SECRET) }];
  const [triaged] = (
    await alice.call('triageFindings', { findings: [finding!.id], note: SECRET, attachments })
  ).findings;
  const kept = await alice.call('generateReport', { scan_id: id, format: 'json' });
  const token = await alice.call('createToken', { name: SECRET, scope: 'read' });

  /** A scan that no other call depends on. It is never run. */
  const spare = async () =>
    (await base.folder.call('cancelScan', await idOf(base.folder.call('startScan', order)))).id;
  const deleted = async () => {
    const id = await spare();
    await base.folder.call('deleteScan', { id });
    return id;
  };
  const withholding = async () => {
    const id = await spare();
    await plant(base.db, id, [madeWithheld()]);
    return id;
  };
  const idOf = async (scan: Promise<{ id: string }>) => ({ id: (await scan).id });
  let made = 0;
  const email = () => `made${++made}@example.test`;
  const someone = async () => (await base.folder.call('createUser', { email: email() })).user.id;
  const ownToken = async (caller?: Member) => ({
    id: (await caller?.call('createToken', { name: 'spare' }))?.id ?? token.id,
  });

  const calls: Calls = {
    getHealth: ['own', () => ({})],
    getOpenApi: ['own', () => ({})],
    getSite: ['own', () => ({})],
    listSteps: ['own', () => ({})],
    signUp: ['own', () => ({ email: email(), password: PASSWORD })],
    signIn: ['own', () => ({ email: members.outsider.email, password: PASSWORD })],
    redeemLink: [
      'own',
      async () => ({
        token: /=(.*)/.exec((await base.folder.call('issueLink', { user: 'owner' })).link)![1],
      }),
    ],
    recover: ['own', () => ({ email: email() })],
    signOut: ['own', () => ({ scope: 'others' })],
    getAccount: ['own', () => ({})],
    updateAccount: ['own', () => ({ full_name: 'Name' })],
    changeTier: ['own', (caller) => ({ tier: caller?.user.subscription_tier ?? 'Team' })],
    getSecurity: ['own', () => ({})],
    listSessions: ['own', () => ({})],
    revokeSession: [
      'own',
      async (caller) => {
        await clientOf(url).signIn((caller ?? alice).email, PASSWORD);
        return {
          id: (await (caller ?? alice).call('listSessions', {})).sessions.find((one) => !one.is_current)!.id,
        };
      },
    ],
    enrolFactor: ['own', () => ({ password: PASSWORD })],
    verifyFactor: [
      'own',
      async (caller) => ({
        id: (await (caller ?? alice).call('enrolFactor', { password: PASSWORD })).id,
        code: 'x',
      }),
    ],
    renewRecoveryCodes: [
      'own',
      async (caller) => ({
        id: (await (caller ?? alice).call('enrolFactor', { password: PASSWORD })).id,
        password: PASSWORD,
        code: 'x',
      }),
    ],
    removeFactor: [
      'own',
      async (caller) => ({
        id: (await (caller ?? alice).call('enrolFactor', { password: PASSWORD })).id,
        password: PASSWORD,
        code: 'x',
      }),
    ],
    listTokens: ['own', () => ({})],
    createToken: ['own', () => ({ name: 'new' })],
    revokeToken: ['own', ownToken],

    listProjects: ['own', () => ({ all: true })],
    getProject: ['read', () => ({ project })],
    createProject: ['own', () => ({ name: email() })],
    exportProject: ['read', () => ({ id: project })],
    purgeProject: [
      'rules',
      async () => {
        const { id, team } = await alice.call('createProject', {
          name: email(),
          team: (await alice.call('getTeam', {})).team !== null,
        });
        if (!team) await base.folder.call('updateProject', { id, members: [members['lower tier'].email] });
        return { id };
      },
    ],
    updateProject: ['rules', () => ({ id: project, description: 'Changed' })],

    startScan: ['scan', () => order],
    startLiveScan: ['scan', () => order],
    startJob: ['scan', () => order],
    previewScan: ['scan', () => order],
    testSignIn: ['scan', () => ({ ...order, identities: [{ name: 'first', headers: ['X-Key: 1'] }] })],
    startPracticeScan: ['own', () => ({})],
    uploadApp: ['own', () => ({})],
    upload: ['own', () => ({ kind: 'subdomains', name: 'a.json', content: '[]' })],
    listScans: ['read', () => ({ project: [project] })],
    listActiveScans: ['own', () => ({})],
    getScan: ['read', () => ({ id })],
    getLiveStatus: ['read', () => ({ id })],
    getJobStatus: ['read', () => ({ id })],
    watchScan: ['read', () => ({ id })],
    cancelScan: ['change', () => ({ id })],
    resumeScan: ['scan', async () => ({ id: await spare() })],
    addSteps: ['scan', async () => ({ id: await spare(), steps: ['web_crawl'] })],
    allowWithheld: ['scan', async () => ({ id: await withholding(), requests: ['contact'] })],
    deleteScan: ['change', async () => ({ id: await spare() })],
    restoreScan: ['change', async () => ({ id: await deleted() })],

    listFindings: ['read', () => ({ project })],
    listRecentFindings: ['read', () => ({ project })],
    listFindingSources: ['read', () => ({ project })],
    assessFinding: ['read', () => ({ id: finding!.id })],
    triageMatching: ['read', () => ({ project, filter: { check: finding!.check }, assignee: 'Someone' })],
    getFinding: ['read', () => ({ id: finding!.id })],
    addFinding: ['change', () => ({ project, title: email(), severity: 'low', location: 'a.test' })],
    triageFindings: ['read', () => ({ findings: [finding!.id], status: 'investigating' })],
    getAttachment: ['read', () => ({ id: triaged!.attachments[0]!.id })],
    startRetest: ['scan', () => ({ findings: [finding!.id] })],
    generatePoc: ['scan', () => ({ vulnerability_id: finding!.id, wait: 0 })],
    importResults: ['change', () => ({ project })],

    getResults: ['read', () => ({ id })],
    getDirectResults: ['read', () => ({ id })],
    getScanOverview: ['read', () => ({ id })],
    listWithheld: ['read', () => ({ id })],
    listSentWrites: ['read', () => ({ id })],
    diffScans: ['read', () => ({ id, from: earlier.id })],
    getEngagementLog: ['read', () => ({ id })],
    getSiteTree: ['read', () => ({ id })],
    getScanHar: ['read', () => ({ id })],
    listScanFiles: ['read', () => ({ id })],
    getScanFile: ['read', () => ({ id, name: 'report.json' })],
    getProjectReport: ['read', () => ({ project })],
    getRetestReport: ['read', () => ({ project, findings: [finding!.id], scans: [] })],
    downloadReport: ['read', () => ({ scan_id: id, format: 'csv' })],
    getDraft: ['read', () => ({ scan_id: id })],
    editDraft: ['change', () => ({ project, omit: { sections: ['domains'] } })],
    previewDraft: ['read', () => ({ project })],
    listDraftFindings: ['read', () => ({ scan_id: id })],
    generateReport: ['change', () => ({ scan_id: id, format: 'csv' })],
    listReports: ['read', () => ({ project })],
    getStoredReport: ['read', () => ({ id: kept.id })],

    getStatistics: ['read', () => ({ project })],
    getScanStatistics: ['read', () => ({ project })],
    listTargets: ['read', () => ({ project })],
    listScannedTargets: ['read', () => ({ project })],
    getThreatOverview: ['read', () => ({ project })],
    getAssetOverview: ['read', () => ({ project })],
    getRiskTrends: ['read', () => ({ project })],
    getSiteFigures: ['own', () => ({})],

    listFeeds: ['own', () => ({})],
    listSkippedTemplates: ['own', () => ({})],
    updateFeed: ['own', () => ({ feed: 'kev', offline: true })],
    importFeeds: ['own', () => ({})],
    getFeedRefresh: ['own', () => ({})],
    scheduleFeedRefresh: ['own', () => ({ schedule: null })],
    startFeedRefresh: ['own', () => base.set(sources.settings).then(() => ({}))],
    testModel: ['own', () => ({})],

    listUsers: ['own', () => ({})],
    createUser: ['own', () => ({ email: email() })],
    updateUser: ['own', async () => ({ user: await someone(), role: 'moderator' })],
    deleteUser: ['own', async () => ({ user: await someone() })],
    issueLink: ['own', async () => ({ user: await someone() })],
    setTokenLimits: ['own', () => ({ id: token.id, limits: { scan: 5 } })],
    listSettings: ['own', () => ({})],
    saveSetting: ['own', () => ({ key: 'session_timeout', value: 12 })],
    resetSetting: ['own', () => ({ key: 'session_timeout' })],
    listAudit: ['own', () => ({})],
  };
  const shared = { ...base, url, alice, project, scanId: id, findingId: finding!.id, lab, secret: SECRET };
  for (const area of AREAS) Object.assign(calls, await area(shared));
  const { allow_list } = await readSettings(base.db);
  const settings = { ...NO_LIMITS, max_queued_scans: 100, allow_list };
  const clients = { ...members, anonymous: clientOf(url), 'reading token': clientOf(url, token.token) };
  return {
    ...base,
    url,
    settings,
    routes,
    calls,
    clients,
    members,
    alice,
    project,
    id,
    finding: finding!,
    token,
  };
}

/** These pass the access check and are then refused for their input, for want of mail, a code, an app, a feed or a provider's answer. */
const REFUSED_INSIDE: CallName[] = [
  'recover',
  'verifyFactor',
  'renewRecoveryCodes',
  'removeFactor',
  'uploadApp',
  'importFeeds',
  'sendTestMail',
  'finishSso',
  'finishIdentityLink',
];

describe.for(DATABASES)('every route on $engine', ({ isMissing, url }) => {
  const missing = isMissing();
  const it = test.skipIf(missing);
  let w: Awaited<ReturnType<typeof world>>;
  beforeAll(async () => {
    if (!missing) w = await world(await url());
  });

  it('declares its access, and is a call of the contracts or a public page', () => {
    const declared = new Map(
      CALL_NAMES.map(endpointOf).map(({ method, path, access }) => [`${method} /security${path}`, access]),
    );
    for (const { method, url, config } of w.routes) {
      const key = `${method} ${url}`;
      expect(ACCESS_LEVELS, key).toContain(config?.access);
      if (declared.has(key)) expect(config?.access).toBe(declared.get(key));
      else
        expect(
          [[method].flat().every((one) => one === 'GET' || one === 'HEAD'), config?.access],
          key,
        ).toEqual([true, 'public']);
      declared.delete(key);
    }
    expect([...declared.keys()]).toEqual([]);
  });

  async function attempt(
    client: ApiClient,
    name: CallName,
    caller?: Member,
  ): Promise<{ outcome: string; text: string }> {
    const input = await w.calls[name]![1](caller);
    const endpoint = endpointOf(name);
    try {
      const response: any = await client.call(
        name,
        input as never,
        fileOf(name === 'importAssets' ? 'a.test' : nucleiLines([{ host: 'a.test' }])),
      );
      if (endpoint.response === 'events') for await (const _ of response);
      // What a call has queued need not run.
      for (const scan of [response, ...(name === 'startRetest' ? response.scans : [])]) {
        if (scan.scan_id && !changesNothing(endpoint))
          await w.folder.call('cancelScan', { id: scan.scan_id });
      }
      if (name === 'resetSettings') await w.set(w.settings);
      return {
        outcome: 'allowed',
        text: endpoint.response === 'file' ? await textOf(response) : JSON.stringify(response),
      };
    } catch (error: any) {
      return {
        outcome: error.kind === 'invalid' && REFUSED_INSIDE.includes(name) ? 'allowed' : `${error.kind}`,
        text: error.message,
      };
    }
  }

  it.for(CALL_NAMES)('%s', async (name) => {
    for (const caller of CALLERS) {
      const { outcome, text } = await attempt(
        w.clients[caller],
        name,
        w.members[caller as keyof typeof w.members],
      );
      expect(outcome, `as ${caller}: ${text.slice(0, 200)}`).toBe(expected(name, w.calls[name]![0], caller));
      if (caller === 'outsider' || caller === 'anonymous')
        expect(outcome === 'allowed' ? text : '').not.toMatch(
          new RegExp(`${SECRET}|${w.id}|${w.alice.email}`),
        );
    }
  });

  it('a call that reads follows the topic of every table that it reads', async () => {
    const actor = { ...(await authenticate(w.db, w.alice.accessToken, ''))!, role: 'admin' as const };
    const site = { url: w.url, isExposed: false, practiceOrigins: [] };
    for (const name of CALL_NAMES) {
      const { follows, response } = endpointOf(name);
      if (!changesNothing(endpointOf(name)) || typeof response === 'string') continue;
      const { db, tables } = traced(w.db);
      const context = { store: { ...w.store, db }, actor, site, source: '', userAgent: '', defer() {} };
      await perform(context, name, await w.calls[name]![1](w.alice));
      expect.soft(follows, name).toBeDefined();
      expect.soft(unfollowed(name, tables), `what ${name} reads and does not follow`).toEqual([]);
    }
  });

  it("what is the caller's own opens nothing of another's", async () => {
    const { outsider } = w.members;
    const notFound = { kind: 'not_found' };
    const own = (await outsider.call('getProject', {})).id;
    const [session] = (await w.alice.call('listSessions', {})).sessions;
    const upload = await w.alice.call('upload', { kind: 'js', name: 'a.json', content: '["a"]' });

    expect(
      (await outsider.call('listScans', { all: true })).scans.map(({ project_id }) => project_id),
    ).not.toContain(w.project);
    expect(
      (await outsider.call('getRetestReport', { project: own, findings: [w.finding.id], scans: [] }))
        .findings,
    ).toEqual([]);
    for (const call of [
      () => outsider.call('getRetestReport', { project: own, findings: [], scans: [w.id] }),
      () => outsider.call('getFinding', { id: w.finding.fingerprint }),
      () => outsider.call('getProject', { project: `${w.alice.email}/${SECRET}` }),
      () => outsider.call('revokeSession', { id: session!.id }),
      () => outsider.call('revokeToken', { id: w.token.id }),
      () => outsider.call('previewScan', { target: 'a.test', uploads: [upload.path] }),
    ]) {
      await expect(call()).rejects.toMatchObject(notFound);
    }
    const [ownScan] = (await outsider.call('listScans', { all: true })).scans;
    await expect(outsider.call('getFinding', { id: w.finding.id, scan: ownScan!.id })).rejects.toMatchObject(
      notFound,
    );
    await expect(outsider.call('diffScans', { id: ownScan!.id, from: w.id })).rejects.toMatchObject(notFound);
    expect((await outsider.call('createProject', { name: SECRET })).id).not.toBe(w.project);
  });

  it("once the project is a team's, its Auditor only reads it, and another team finds nothing of it", async () => {
    // An earlier test may have left her a team.
    await w.db.deleteFrom('teams').where('owner_id', '=', w.alice.user.id).execute();
    await w.alice.call('createTeam', { name: 'Blue' });
    await w.alice.call('shareProject', { project: w.project });
    const [auditor, rival] = [
      await w.admit(w.url, { tier: 'Free' }),
      await w.admit(w.url, { tier: 'Enterprise' }),
    ];
    await auditor.call('acceptInvitation', {
      token: tokenOf((await w.alice.call('inviteMember', { role: 'auditor' })).link!),
    });
    await rival.call('createTeam', { name: 'Red' });
    for (const name of CALL_NAMES.filter((each) => w.calls[each]![0] !== 'own')) {
      expect
        .soft((await attempt(auditor, name)).outcome, `${name} as an Auditor`)
        .toBe(changesNothing(endpointOf(name)) ? 'allowed' : 'forbidden');
      expect.soft((await attempt(rival, name)).outcome, `${name} from another team`).toBe('not_found');
    }
  });

  it('no field of a request raises its caller', async () => {
    const { outsider, moderator } = w.members;
    for (const raised of [{ role: 'admin' }, { subscription_tier: 'Team' }, { is_owner: true }]) {
      await expect(outsider.call('updateAccount', raised as never)).rejects.toMatchObject({
        kind: 'invalid',
      });
      await expect(
        w.clients.anonymous.call('signUp', { email: 'x@example.test', password: PASSWORD, ...raised }),
      ).rejects.toMatchObject({ kind: 'invalid' });
    }
    for (const call of [
      () => moderator.call('createToken', { name: 'x', scope: 'admin' }),
      () => outsider.call('createToken', { name: 'x', limits: { scan: 1000 } }),
      () => outsider.call('createProject', { name: 'shared', members: [w.alice.email] }),
      () => w.members.admin.call('issueLink', { user: 'owner' }),
      () => w.members.admin.call('updateUser', { user: 'owner', email: 'mine@example.test' }),
    ]) {
      await expect(call()).rejects.toMatchObject({ kind: 'forbidden' });
    }
  });
});

test('a route that declares no access cannot be added', async () => {
  const app = Fastify();
  guardRoutes(app, (await installation()).db, {});
  expect(() => app.get('/forgotten', () => 'open')).toThrow('declares no access');
});
