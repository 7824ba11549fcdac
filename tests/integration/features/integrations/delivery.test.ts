import { createHmac } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { beforeAll, describe, expect, test } from 'vitest';
import { signatureOf } from '../../../../src/core/features/integrations/providers/webhook.js';
import { mailbox } from '../../../labs/mail.js';
import { shop } from '../../../labs/shop.js';
import { type Asked, alertsOf, elasticLab, service } from '../../../labs/siems.js';
import { nucleiLines } from '../../../labs/tool-reports.js';
import { estateIn } from '../../../support/jobs.js';
import { waitFor } from '../../../support/resources.js';
import {
  DATABASES,
  fileOf,
  finished,
  installation,
  serverProcess,
  type TestServer,
  testServer,
} from '../../../support/server.js';

const flaws = (count: number) =>
  Array.from({ length: count }, (_, rule) => ({ host: 'shop.corp.test', rule }));

async function receiver(answer: () => [number, string?, Record<string, string>?] = () => [200, 'ok']) {
  const asked: Asked[] = [];
  const lab = await service((request) => {
    asked.push(request);
    return answer();
  });
  return { ...lab, asked };
}

describe.for(DATABASES)('the outbox on $engine', ({ isMissing, url }) => {
  const missing = isMissing();
  const it = test.skipIf(missing);
  let base: Awaited<ReturnType<typeof installation>>;
  beforeAll(async () => {
    if (!missing) base = await installation({ databaseUrl: await url() });
  });

  it('backs off while a SIEM is down, says why, and resends only what it was too busy for', async () => {
    const { settings, hooks, taken } = await elasticLab();
    const { call, run, report } = await estateIn(base);
    const { id } = await call('createSiemIntegration', {
      name: 'SOC',
      provider: 'elastic',
      settings: { ...settings, alerts_index: '' },
    });
    const state = async () => {
      await base.db.deleteFrom('duties').execute();
      return (await call('listSiemIntegrations')).integrations[0];
    };
    hooks.isDown = true;
    await report(...flaws(3));
    expect(Date.parse((await run('outbox', id))!)).toBeGreaterThan(Date.now() + 2000);
    expect(await state()).toMatchObject({
      status: 'error',
      last_error: expect.stringContaining('It is starting'),
      deliveries: { waiting: 3 },
    });

    const { settings: stored } = await state();
    const rename = (settings: object) =>
      base.folder.call('updateSiemIntegration', { id, name: 'Old SOC', settings });
    expect(await rename(stored)).toMatchObject({
      name: 'Old SOC',
      last_error: expect.stringContaining('It is starting'),
    });
    await expect(rename({ api_key: 'another' })).rejects.toThrow('Failed to connect');
    await run('outbox', id);

    const [busy] = (await base.folder.call('listDeliveries', { id })).deliveries;
    Object.assign(hooks, { isDown: false, isBusy: (event: string) => event === busy!.event_id });
    await run('outbox', id);
    expect(taken).toEqual([]);
    for (const sent of [2, 3]) {
      await base.folder.call('syncDestination', { id });
      await run('outbox', id);
      expect(taken).toHaveLength(sent);
      hooks.isBusy = undefined;
    }
    expect(taken.at(-1)).toBe(busy!.event_id);
    expect(await state()).toMatchObject({
      status: 'connected',
      last_error: null,
      deliveries: { sent: 3, waiting: 0 },
    });
  });

  it('tells of a finding once, of nothing from an import that failed, and holds events while paused', async () => {
    const hook = await receiver();
    const { call, run, report, project } = await estateIn(base);
    const { id, signing_secret } = await call('createChannel', {
      name: 'Hook',
      provider: 'webhook',
      settings: { url: `${hook.origin}/in?a=1` },
    });
    await base.folder.call('updateChannel', { id, paused: true });
    const broken = {
      files: [
        ...fileOf(nucleiLines([{ host: 'other.corp.test' }])).files,
        ...fileOf('<NessusClientData_v2><Rep', 'b.nessus').files,
      ],
    };
    await expect(base.folder.call('importResults', { project }, broken)).rejects.toThrow();
    await report(...flaws(1));
    await report(...flaws(1));
    await run('outbox', id);
    expect(hook.asked).toHaveLength(1);

    await base.folder.call('updateChannel', { id, paused: false });
    await run('outbox', id);
    const [, { headers, body, path, query }, ...more] = hook.asked as [Asked, Asked];
    expect([more, path, query.get('a')]).toEqual([[], '/in', '1']);
    expect(JSON.parse(body)).toMatchObject({
      type: 'finding.created',
      data: { event_id: headers['webhook-id'], finding: { host: 'shop.corp.test', status: 'open' } },
    });
    const key = Buffer.from(signing_secret.slice('whsec_'.length), 'base64');
    const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`;
    expect(headers['webhook-signature']).toBe(
      `v1,${createHmac('sha256', key).update(signed).digest('base64')}`,
    );
  });
});

describe('channels', () => {
  let server: TestServer;
  beforeAll(async () => {
    server = await testServer();
  });

  test("a signature is that of the specification's method", () => {
    expect(signatureOf('whsec_MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3', 'msg_1', '1700000000', '{"a":1}')).toBe(
      'v1,WUgAXU8H0NQ1/7M+TtMwKma2b74a3/TCgekiM3YUdN8=',
    );
  });

  test('mail and Slack get one digest for many findings, in which a title pings nobody', async () => {
    const [slack, { mails, settings }] = [await receiver(), await mailbox()];
    await server.set(settings);
    const { call, report } = await estateIn(server);
    await call('createChannel', {
      name: 'Chat',
      provider: 'slack',
      settings: { webhook_url: `${slack.origin}/services/T/B/secret` },
    });
    await call('createChannel', {
      name: 'Mail',
      provider: 'email',
      settings: { recipients: 'soc@corp.test' },
    });
    await report(...flaws(30), { host: 'shop.corp.test', rule: 99, level: 4, title: '<!channel> & co' });
    await waitFor('both digests', () => mails.length === 2 && slack.asked.length === 2);
    expect(mails[1]).toMatchObject({
      to: 'soc@corp.test',
      text: expect.stringMatching(/Subject: 31 events in .*: 1 critical, 30 high/s),
    });
    expect(JSON.parse(slack.asked[1]!.body).text).toContain(
      '[critical] New finding: &lt;!channel&gt; &amp; co',
    );
    expect(JSON.stringify(await call('listChannels'))).not.toContain('T/B/secret');
  });

  test.for(['sendgrid', 'mailgun'])('mail goes through %s', async (provider) => {
    const api = await service(({ path, headers, body }) => {
      const isRight =
        provider === 'sendgrid'
          ? path === '/v3/mail/send' &&
            headers.authorization === 'Bearer the-api-key' &&
            JSON.parse(body).personalizations[0].to[0].email === 'soc@corp.test'
          : path === '/v3/corp.test/messages' &&
            headers.authorization === `Basic ${btoa('api:the-api-key')}` &&
            new URLSearchParams(body).get('to') === 'soc@corp.test';
      if (!isRight) return [400];
      return provider === 'sendgrid' ? [202] : [200, { id: '<1@corp.test>', message: 'Queued. Thank you.' }];
    });
    const base = await installation({
      settings: {
        email_provider: provider,
        mail_from: 'parapet@corp.test',
        mailgun_domain: 'corp.test',
        [`${provider}_base_url`]: api.origin,
        [`${provider}_api_key`]: 'the-api-key',
      },
    });
    await base.folder.call('createChannel', {
      name: 'Mail',
      provider: 'email',
      settings: { recipients: 'soc@corp.test' },
    });
    expect(api.requests).toHaveLength(1);
  });

  test("an address obeys the allow-list when it is entered and at every connection, and so does its owner's tier", async () => {
    const [hook, user] = [await receiver(), await server.user({ tier: 'Enterprise' })];
    const wish = { name: 'Hook', provider: 'webhook', settings: { url: hook.origin } } as const;
    await expect(user.call('createChannel', wish)).rejects.toThrow(
      `allow-list does not cover ${hook.endpoint}`,
    );
    for (const scheme of ['tcp', 'udp'])
      await expect(
        user.call('createSiemIntegration', {
          name: 'S',
          provider: 'qradar',
          endpoint_url: `${scheme}://${hook.endpoint}`,
        }),
      ).rejects.toThrow('allow-list does not cover');
    expect(hook.asked).toEqual([]);

    await server.allow(hook.origin);
    const { id } = await user.call('createChannel', wish);
    await server.set({ allow_list: [] });
    await user.call('addFinding', { title: 'Late', severity: 'high', location: 'a.test' });
    const failure = (pattern: RegExp) =>
      waitFor(String(pattern), async () =>
        pattern.test((await user.call('listChannels', {})).channels[0]!.last_error ?? ''),
      );
    await failure(/allow-list/);

    await server.allow(hook.origin);
    await server.folder.call('updateUser', { user: user.email, tier: 'Free' });
    await server.folder.call('syncDestination', { id });
    await failure(/no longer has the Team tier/);
    expect(hook.asked).toHaveLength(1);
  });

  test('a stored secret does not follow its address to another place', async () => {
    const [{ settings }, elsewhere] = [await elasticLab(), await receiver()];
    const { id } = await (await estateIn(server)).call('createSiemIntegration', {
      name: 'SOC',
      provider: 'elastic',
      settings,
    });
    await expect(
      server.folder.call('updateSiemIntegration', { id, endpoint_url: elsewhere.origin }),
    ).rejects.toThrow('enter "API key" again');
    expect(elsewhere.asked).toEqual([]);
    expect(JSON.stringify(await server.db.selectFrom('destinations').selectAll().execute())).not.toContain(
      settings.api_key,
    );
  });
});

test('with the SIEM down during a scan, and the server killed in the middle of each sync, nothing is lost or doubled', async () => {
  const { settings, hooks, taken, alerts } = await elasticLab();
  const [base, lab] = [await installation(), await shop(['search', 'greeting'])];
  const { id } = await base.folder.call('createSiemIntegration', {
    name: 'SOC',
    provider: 'elastic',
    settings,
  });
  const state = async () => (await base.folder.call('listSiemIntegrations', {})).integrations[0]!;
  hooks.isDown = true;
  alerts.push(...alertsOf(700));
  let server = await serverProcess(base.home);
  const admin = await base.admit(server.url, { role: 'admin', tier: 'Enterprise' });
  const { id: project } = await base.folder.call('getProject', {});
  await finished(
    admin,
    await admin.call('startScan', { project, target: lab.origin, modules: ['xss_scan'] }),
  );
  await base.folder.call('importResults', {}, fileOf(nucleiLines(flaws(300))));
  await waitFor('the error', async () => (await state()).last_error);

  // The SIEM has taken a batch, or given its first page, and Parapet dies before it hears the rest.
  const fatal = new Set(['_bulk', 'search_after']);
  hooks.after = async ({ path, body }) => {
    const moment = [...fatal].find((word) => path.includes(word) || body.includes(word));
    if (!moment || !fatal.delete(moment)) return;
    server.child.kill('SIGKILL');
    await delay(500);
  };
  hooks.isDown = false;
  await base.folder.call('syncDestination', { id });
  while (fatal.size > 0 || server.child.killed) {
    await server.child;
    await delay(600);
    // Only spares the test the wait for the leases to run out.
    await base.db
      .updateTable('duties')
      .set({ lease_until: new Date(0).toISOString() })
      .where('runner', 'is not', null)
      .execute();
    server = await serverProcess(base.home);
    await waitFor('the next death, or the end', () => fatal.size === 0);
  }
  await waitFor(
    'the sync',
    async () => (await state()).status === 'connected' && (await state()).deliveries.waiting === 0,
  );

  const { findings } = await base.folder.call('listFindings', { limit: 1000 });
  expect(findings).toHaveLength(302);
  expect(new Set(taken)).toEqual(new Set(findings.map((finding) => `${finding.id}-created`)));
  expect(taken.length).toBeGreaterThan(302);
  expect((await base.folder.call('listSiemEvents', {})).total).toBe(700);
  expect((await base.folder.call('listThreats', {})).threats).toMatchObject([{ occurrences: 700 }]);
});
