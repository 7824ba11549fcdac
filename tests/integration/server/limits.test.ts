import { setTimeout as delay } from 'node:timers/promises';
import { beforeAll, describe, expect, test } from 'vitest';
import { refund, spend } from '../../../src/core/access/accounts/counters.js';
import { fromNow } from '../../../src/core/platform/store/sql.js';
import { lineOf, UPLOAD_MESSAGES } from '../../../src/index.js';
import { startServer } from '../../../src/server/index.js';
import { site } from '../../labs/servers.js';
import { atEnd, waitFor } from '../../support/resources.js';
import {
  clientOf,
  DATABASES,
  finished,
  type Member,
  PASSWORD,
  statusOf,
  type TestServer,
  testServer,
  tokenOf,
} from '../../support/server.js';

const tally = (statuses: number[]) =>
  Object.fromEntries(
    [...new Set(statuses)].map((one) => [one, statuses.filter((each) => each === one).length]),
  );
const atOnce = async (count: number, call: (index: number) => Promise<unknown>) =>
  tally(await Promise.all(Array.from({ length: count }, (_, index) => statusOf(call(index)))));

describe.for(DATABASES)('limits on $engine', ({ isMissing, url }) => {
  const missing = isMissing();
  const it = test.skipIf(missing);
  let server: TestServer;
  let databaseUrl: string;
  let origin: string;
  const order = (targets = 1) => ({
    targets: Array.from({ length: targets }, (_, index) => `${origin}/${index}`),
    steps: ['web_crawl'],
    timeout: 600,
  });
  const cancelAll = async (user: Member) => {
    for (const { id } of (await user.call('listActiveScans', {})).scans)
      await user.call('cancelScan', { id });
  };
  const from = (address: string, path: string, body: object) =>
    fetch(server.url + path, {
      method: 'POST',
      headers: { 'content-type': 'application/json', 'x-forwarded-for': address },
      body: JSON.stringify(body),
    });

  beforeAll(async () => {
    if (missing) return;
    databaseUrl = await url();
    server = await testServer({
      databaseUrl,
      keepsLimits: true,
      trustProxy: ['127.0.0.1'],
      settings: { limit_other: 1000, max_concurrent_scans: 1 },
    });
    ({ origin } = await site({ '*': () => undefined }));
    await server.allow(origin);
    // It takes the one slot, so that the scans of these tests only wait.
    const admin = await server.user({ role: 'admin' });
    const { id } = await admin.call('startScan', order());
    await waitFor('the first scan', async () => (await admin.call('getScan', { id })).status === 'running');
  });

  it('counts failed sign-ins by account and source, and parallel guesses gain nothing', async () => {
    const { email } = await server.user({ role: 'admin' });
    const signIn = async (address: string, password: string, account = email) =>
      (await from(address, '/auth/v1/token', { email: account, password })).status;
    for (let time = 0; time < 7; time++) expect(await signIn('10.0.0.1', PASSWORD)).toBe(200);

    expect(tally(await Promise.all(Array.from({ length: 12 }, () => signIn('10.0.0.1', 'wrong'))))).toEqual({
      401: 5,
      429: 7,
    });
    const refusal = await from('10.0.0.1', '/auth/v1/token', { email, password: PASSWORD });
    expect(Number(refusal.headers.get('retry-after'))).toBeGreaterThan(3500);
    expect(await refusal.json()).toMatchObject({
      error: {
        code: 'rate_limited',
        message: 'Rate limit exceeded for login. Please wait before trying again.',
      },
    });
    expect(await signIn('10.0.0.2', PASSWORD)).toBe(200);

    const each = (count: number, guess: (index: number) => Promise<number>) =>
      Promise.all(Array.from({ length: count }, (_, index) => guess(index)));
    expect(
      tally(await each(24, (index) => signIn('10.0.0.3', 'wrong', `sprayed${index}@example.test`))),
    ).toEqual({ 401: 20, 429: 4 });
    expect(tally(await each(24, (index) => signIn(`10.0.1.${index}`, 'wrong')))).toEqual({ 401: 15, 429: 9 });
    expect(
      tally(await each(7, (index) => signIn(`2001:db8::${index}`, 'wrong', 'other@example.test'))),
    ).toEqual({ 401: 5, 429: 2 });
  });

  it("the wait after wrong guesses does not tell of the account's own sign-in", async () => {
    const { email } = await server.user();
    const signIn = (password: string) => from('10.0.2.1', '/auth/v1/token', { email, password });
    await signIn(PASSWORD);
    await server.db
      .updateTable('counters')
      .set({ resets_at: fromNow(600_000) })
      .where('count', '=', 0)
      .execute();

    for (let time = 0; time < 5; time++) await signIn('wrong');
    expect(Number((await signIn('wrong')).headers.get('retry-after'))).toBeGreaterThan(3500);
  });

  it('no sign-in uses up the attempts of a recovery link', async () => {
    const { email } = await server.user();
    for (let time = 0; time < 5; time++)
      await from('10.0.2.2', '/auth/v1/token', { email: `Recovery of ${email}`, password: 'wrong' });
    const token = tokenOf((await server.folder.call('issueLink', { user: email })).link);
    expect((await from('10.0.2.2', '/auth/v1/verify', { token, password: PASSWORD })).status).toBe(200);
  });

  it('a refund and a parallel attempt do not wait for each other', async () => {
    // As with an account's counts, the one that is spent second comes first in the index.
    const keys = ['account from source', 'account'];
    const budgets = keys.map((key) => ({ key, limit: 5, resetsAt: fromNow(60_000) }));
    for (const budget of budgets.toReversed()) await spend(server.db, budget);

    let refunding: Promise<void> | undefined;
    await server.db.transaction().execute(async (trx) => {
      await spend(trx, budgets[0]!);
      refunding = refund(server.db, keys);
      await delay(300);
      await spend(trx, budgets[1]!);
    });
    await refunding;
    const counts = await server.db.selectFrom('counters').select('count').where('key', 'in', keys).execute();
    expect(counts).toEqual([{ count: 1 }, { count: 1 }]);
  });

  it('counts writes and not reads, twice as many for an admin, and shows it in the three checks', async () => {
    await server.set({ limit_api_call: 22 });
    const [user, admin] = [await server.user(), await server.user({ role: 'admin' })];
    const write = (client: Member) => (index: number) => client.call('createProject', { name: `p${index}` });
    const checks = async () => (await user.call('getSecurity', {})).checks.map(({ status }) => status);

    expect(await atOnce(30, () => user.call('listScans', {}))).toEqual({ 200: 30 });
    expect(await atOnce(20, write(user))).toEqual({ 200: 20 });
    expect(await checks()).toEqual(['Secure', 'Secure', 'Secure']);
    expect(await atOnce(10, (index) => write(user)(index + 20))).toEqual({ 200: 2, 429: 8 });
    expect(await checks()).toEqual(['Secure', 'Warning', 'Warning']);
    expect(await atOnce(50, write(admin))).toEqual({ 200: 44, 429: 6 });

    const token = await admin.call('createToken', { name: 'ci', limits: { 'api-call': 3 } });
    expect(
      await atOnce(5, (index) =>
        clientOf(server.url, token.token).call('createProject', { name: `t${index}` }),
      ),
    ).toEqual({ 200: 3, 429: 2 });

    const counter = server.db.updateTable('counters').where('key', '=', `api-call by ${user.user.id}`);
    await counter.set({ flagged_at: fromNow(-601_000) }).execute();
    expect(await checks()).toEqual(['Secure', 'Warning', 'Secure']);
    await counter.set({ resets_at: fromNow(-1) }).execute();
    expect(await atOnce(1, () => write(user)(99))).toEqual({ 200: 1 });
    await server.set({ limit_api_call: 100 });
  });

  it('counts triage apart from other writes, and sees nothing suspicious in it', async () => {
    await server.set({ limit_api_call: 2, limit_triage: 24 });
    const user = await server.user();
    const { id } = await user.call('addFinding', { title: 'A', severity: 'low', location: 'a.test' });
    const note = (attachments?: { name: string; content: string }[]) => () =>
      user.call('triageFindings', { findings: [id], note: 'Seen', attachments });

    expect(await atOnce(2, note([{ name: 'a.txt', content: btoa('a') }]))).toEqual({ 200: 1, 429: 1 });
    expect(await atOnce(23, note())).toEqual({ 200: 22, 429: 1 });
    expect((await user.call('getSecurity', {})).suspicious_activity).toBe(false);
    await server.set({ limit_api_call: 100 });
  });

  it('holds the monthly quota under parallel requests, and deleting refunds nothing', async () => {
    const user = await server.user({ tier: 'Starter' });
    expect(await atOnce(5, () => user.call('startScan', order(20)))).toEqual({ 200: 2, 403: 3 });
    for (const { id } of (await user.call('listScans', {})).scans) await user.call('deleteScan', { id });

    expect((await user.call('getAccount', {})).usage).toMatchObject({ used: 40, limit: 50 });
    await expect(user.call('startScan', order(11))).rejects.toMatchObject({ kind: 'quota' });
    await user.call('startScan', order(10));
    expect(
      (await user.call('getSecurity', {})).counters.find(({ action }) => action === 'scan'),
    ).toMatchObject({ count: 3 });
    await server.db
      .updateTable('counters')
      .set({ resets_at: fromNow(-1) })
      .where('key', '=', `targets by ${user.user.id}`)
      .execute();
    await user.call('startScan', order(2));
    expect((await user.call('getAccount', {})).usage.used).toBe(2);
    await cancelAll(user);
  });

  it('caps the hosts of a scan, the queue and the scans of an hour', async () => {
    const user = await server.user({ tier: 'Team' });
    await server.set({ max_queued_scans: 4 });
    await expect(user.call('startScan', { target: '10.9.0.0/23' })).rejects.toThrow('at most 256 hosts');
    expect(await atOnce(6, () => user.call('startScan', order()))).toEqual({ 200: 4, 403: 2 });
    await cancelAll(user);
    await server.set({ max_queued_scans: 100 });
    expect(await atOnce(8, () => user.call('startScan', order()))).toEqual({ 200: 6, 429: 2 });
    await cancelAll(user);
  });

  it('keeps its counts across a restart', async () => {
    const user = await server.user({ tier: 'Starter' });
    await server.set({ limit_scan: 1 });
    await user.call('startScan', order(3));
    await cancelAll(user);
    await server.close();

    const again = await startServer({ home: server.home, databaseUrl, port: 0 });
    atEnd(again.close);
    const client = clientOf(again.url, user.accessToken);
    expect(await statusOf(client.call('startScan', order()))).toBe(429);
    expect((await client.call('getAccount', {})).usage.used).toBe(3);
  });
});

describe('tiers and uploads', () => {
  let server: TestServer;
  beforeAll(async () => {
    server = await testServer();
  });

  test('the tier is checked at the start, and again to add steps, resume and retest', async () => {
    const lab = await site({ '/': (url) => `<a href="/?q=a">a</a><p>${url.searchParams.get('q')}</p>` });
    await server.allow(lab.origin);
    const user = await server.user({ tier: 'Starter' });
    const refusal = 'This feature requires Professional tier or higher';

    await expect(
      user.call('startScan', { target: lab.origin, modules: ['ai_risk_analysis'] }),
    ).rejects.toThrow(refusal);
    const { id, steps } = await finished(
      user,
      await user.call('startLiveScan', { target: lab.origin, scan_type: 'comprehensive' }),
    );
    expect(steps.map((step) => step.id)).toEqual(['ssl_analysis', 'web_crawl']);
    await expect(user.call('addSteps', { id, steps: ['xss_scan'] })).rejects.toThrow(refusal);
    await expect(user.call('addSteps', { id, steps: [] })).rejects.toThrow(
      'Please select at least one step to run',
    );

    await user.call('changeTier', { tier: 'Professional' });
    await finished(user, await user.call('addSteps', { id, steps: ['xss_scan'] }));
    const stopped = await user.call('cancelScan', {
      id: (await user.call('startScan', { target: lab.origin, modules: ['xss_scan'] })).id,
    });
    const [xss] = (await user.call('listFindings', { severity: ['high'] })).findings;
    expect(await user.call('generatePoc', { vulnerability_id: xss!.id })).toMatchObject({
      outcome: 'Reproduced',
      vulnerability: { title: xss!.title },
      proof: { command: expect.stringContaining('curl') },
    });

    await user.call('changeTier', { tier: 'Starter' });
    await expect(user.call('resumeScan', { id: stopped.id })).rejects.toThrow(refusal);
    await expect(user.call('startRetest', { findings: [xss!.id] })).rejects.toThrow(refusal);
    expect((await user.call('getAccount', {})).usage.used).toBe(2);
  });

  const names = (count: number) =>
    JSON.stringify(Array.from({ length: count }, (_, index) => `n${index}.a.test`));
  test.for([
    ['tooLarge', { content: ' '.repeat(5_242_881) }],
    ['wrongType', { name: 'a.png', type: 'image/png' }],
    ['wrongType', { name: 'a.txt', type: 'text/plain' }],
    ['badName', { name: '../a b.json' }],
    ['tooLong', { content: `["${'a'.repeat(100_000)}"]` }],
    ['notJson', { content: '[1,' }],
    ['notACollection', { content: '"text"' }],
    ['tooManyItems', { content: names(101) }],
    ['tooManyItems', { content: `{"subdomains":${names(101)}}` }],
    ['suspicious', { content: '["<ScRiPt src=a>"]' }],
    ['suspicious', { content: '["\\u006aavascript:a"]' }],
    ['suspicious', { content: '{"a onerror=b":1}' }],
    ['suspicious', { content: '["x data:text/html"]' }],
  ] as const)('an upload is refused as %s', async ([problem, file]) => {
    const upload = server.folder.call('upload', {
      kind: 'subdomains',
      name: 'a.json',
      content: '[]',
      ...file,
    });
    await expect(upload).rejects.toThrow(lineOf(UPLOAD_MESSAGES[problem]));
  });

  test('a file or setting that the tier cannot use is refused, and costs nothing', async () => {
    await server.allow('shop.example.test');
    const user = await server.user({ tier: 'Free' });
    const file = { name: 'a.json', content: '[]' };
    await expect(user.call('upload', { kind: 'js', ...file })).rejects.toThrow('requires Professional');
    const settings = [
      { js_files: [file] },
      { openapi: [file] },
      { templates: [file] },
      { ports: '80' },
      { allow_writes: true },
    ];
    for (const setting of settings) {
      const started = user.call('startScan', { target: 'shop.example.test', offline: true, ...setting });
      await expect(started).rejects.toThrow(/requires \w+ tier.* is for the step /);
    }
    expect((await user.call('getAccount', {})).usage.used).toBe(0);
  });

  test('an uploaded list of scripts is scanned, alone or as the target', async () => {
    const lab = await site({
      '/unlinked.js': {
        headers: { 'content-type': 'text/javascript' },
        body: 'document.write(location.hash)',
      },
      '/': '<p>',
    });
    await server.allow(lab.origin);
    const user = await server.user();
    await user.call('upload', { kind: 'js', name: 'many.json', content: names(500) });
    const content = `\ufeff${JSON.stringify([`${lab.origin}/unlinked.js`, { name: 'metadata: upload=1', content: 'var a;' }])}`;
    const { path } = await user.call('upload', { kind: 'js', name: 'Scripts.JSON', content });
    expect(path).toMatch(new RegExp(`^${user.user.id}/js_[\\da-f-]{36}\\.json$`));

    expect(
      (await user.call('previewScan', { target: lab.origin, modules: [], uploads: [path] })).steps,
    ).toEqual(['js_scan']);
    await expect(user.call('startScan', { target: lab.origin, modules: [] })).rejects.toThrow(
      'No Steps or Files Selected',
    );
    await expect(user.call('startScan', { target: ' ', uploads: [path] })).rejects.toThrow('Target Required');
    const { id } = await finished(
      user,
      await user.call('startLiveScan', { target: path, modules: ['js_scan'] }),
    );
    expect((await user.call('getResults', { id })).findings.map(({ check }) => check)).toContain(
      'js-unsafe-sink',
    );
  });
});
