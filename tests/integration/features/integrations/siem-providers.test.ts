import { X509Certificate } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { raiseWarning } from '../../../../src/core/features/warnings/raise.js';
import { fromNow } from '../../../../src/core/platform/store/sql.js';
import { PROVIDER_NAMES, SIEM_PROVIDERS } from '../../../../src/core/shared/catalogue/providers.js';
import { DAY_MS } from '../../../../src/core/shared/catalogue/units.js';
import { certificate } from '../../../labs/certificates.js';
import { file, start } from '../../../labs/daemons.js';
import { freePort } from '../../../labs/ports.js';
import { site, tcpLab } from '../../../labs/servers.js';
import {
  alertsOf,
  elasticLab,
  POISON,
  SIEM_LABS,
  type Siem,
  service,
  splunkLab,
  UNMAPPED,
} from '../../../labs/siems.js';
import { estateIn } from '../../../support/jobs.js';
import { lacks } from '../../../support/programs.js';
import { scratchFolder, waitFor } from '../../../support/resources.js';
import { installation } from '../../../support/server.js';

let base: Awaited<ReturnType<typeof installation>>;
beforeAll(async () => {
  base = await installation();
});

async function connected(provider: string, settings: object) {
  const estate = await estateIn(base);
  const { id } = await estate.call('createSiemIntegration', { name: 'SOC', provider, settings });
  const state = async () => (await estate.call('listSiemIntegrations')).integrations[0];
  return { ...estate, id, state };
}

describe.for(SIEM_PROVIDERS)('%s', (provider) => {
  let lab: Siem;
  beforeAll(async () => {
    lab = await SIEM_LABS[provider]();
  });

  test('is not created with a wrong credential, which the error does not repeat', async () => {
    const estate = await estateIn(base);
    const error = await estate
      .call('createSiemIntegration', { name: 'SOC', provider, settings: { ...lab.settings, ...lab.wrong } })
      .catch((thrown) => thrown);
    expect(error.message).toMatch(
      new RegExp(`^Failed to connect to ${PROVIDER_NAMES[provider]}(: Authentication failed|.*Invalid JWT)`),
    );
    expect(error.message).not.toContain(Object.values(lab.wrong)[0]);
    expect((await estate.call('listSiemIntegrations')).integrations).toEqual([]);
  });

  test('is sent findings and their changes, and one that it refuses holds up no other', async () => {
    const { id, report, run, call, state } = await connected(provider, lab.settings);
    const titles = ['One', 'Two', POISON, 'Four', 'Five'];
    await report(...titles.map((title, rule) => ({ host: 'shop.corp.test', title, rule })), {
      host: 'shop.corp.test',
      rule: 9,
      level: 0,
    });
    const { findings } = await call('listFindings', { search: 'Two' });
    await base.folder.call('triageFindings', { findings: [findings[0].id], status: 'false_positive' });
    await run('outbox', id);

    const failed = lab.settings.endpoint_url!.startsWith('tcp') ? 0 : 1;
    expect(new Set(lab.taken).size).toBe(6 - failed);
    expect(lab.taken).toHaveLength(6 - failed);
    expect(lab.taken.filter((event) => event.startsWith(findings[0].id))).toHaveLength(2);
    expect((await state()).deliveries).toEqual({ sent: 6 - failed, failed, waiting: 0, dropped: 0 });
    expect(JSON.stringify(await state())).not.toContain(lab.settings[Object.keys(lab.wrong)[0]!]);
  });

  test('has its alerts pulled, over many pages, each once', async () => {
    const { id, run, call, warnings, state } = await connected(provider, lab.settings);
    const total = async () => {
      await run('siem', id);
      expect((await state()).last_error).toBeNull();
      return (await call('listSiemEvents')).total;
    };
    expect(await total()).toBe(0);
    lab.alerts.push(...alertsOf(1));
    expect(await total()).toBe(1);
    const many = { elastic: 600, sentinel: 210 }[provider as string] ?? 60;
    lab.alerts.push(...alertsOf(many, 1));
    expect([await total(), await total()]).toEqual([many + 1, many + 1]);

    const [event] = (await call('listSiemEvents')).events;
    expect(event).toMatchObject({
      title: 'Brute force',
      severity: 'high',
      status: 'new',
      integration: { name: 'SOC', provider },
    });
    const asset = { arcsight: null, qradar: '10.9.8.7' }[provider as string];
    expect(await warnings()).toMatchObject([
      {
        type: 'brute_force',
        occurrences: many + 1,
        source: 'SOC',
        asset_name: asset === undefined ? 'db.corp.test' : asset,
      },
    ]);
  });
});

test('a search that Splunk refuses with status 200 is an error, and the cursor stays', async () => {
  const lab = await splunkLab();
  const { id, run, state, call } = await connected('splunk', { ...lab.settings, search_query: '| nonsense' });
  lab.alerts.push({ id: 1, at: new Date(Date.now() - 3_600_000) });
  await run('siem', id);
  expect((await state()).last_error).toBe('Splunk says: Unknown search command');
  await base.folder.call('updateSiemIntegration', { id, settings: { search_query: 'index=notable' } });
  await run('siem', id);
  expect([(await state()).last_error, (await call('listSiemEvents')).total]).toEqual([null, 1]);
});

test("a Splunk alert keeps its own time, whatever the server's zone is called", async () => {
  const [lab, at] = [await splunkLab(), new Date(Date.now() - 3_600_000)];
  const { id, run } = await connected('splunk', lab.settings);
  lab.alerts.push({ id: 1, at });
  await run('siem', id);
  const events = base.db.selectFrom('siem_events').select('occurred_at').where('destination_id', '=', id);
  expect(await events.execute()).toEqual([{ occurred_at: at.toISOString() }]);
});

test('a Splunk export that is too large is pulled in parts', async () => {
  const lab = await splunkLab();
  const { id, run, state, call } = await connected('splunk', lab.settings);
  const text = 'x'.repeat(12 * 2 ** 20);
  for (const hour of [1, 2, 20])
    lab.alerts.push({ id: hour, at: new Date(Date.now() - hour * 3_600_000), text });
  await run('siem', id);
  expect([(await state()).last_error, (await call('listSiemEvents')).total]).toEqual([null, 3]);
});

test('a batch that is too large for the collector is split', async () => {
  const lab = await splunkLab(undefined, 4000);
  const { id, report, run, state } = await connected('splunk', lab.settings);
  await report(...Array.from({ length: 12 }, (_, rule) => ({ host: 'shop.corp.test', rule })));
  await run('outbox', id);
  expect([lab.taken.length, (await state()).deliveries.sent]).toEqual([12, 12]);
});

test("Splunk's default certificate, which fits no host, is trusted by its fingerprint alone", async () => {
  const issuer = await certificate({ names: ['SplunkCommonCA'], isAuthority: true });
  const tls = await certificate({ names: ['SplunkServerDefaultCert'], issuer });
  const [own, other] = [tls, issuer].map(({ cert }) => new X509Certificate(cert).fingerprint256);
  const { settings } = await splunkLab({ tls });

  await expect(connected('splunk', { ...settings, ca_certificate: issuer.cert })).rejects.toThrow(
    `verify and pin its SHA-256 fingerprint, ${own}`,
  );
  const pinned = (certificate_fingerprints: string) =>
    connected('splunk', { ...settings, certificate_fingerprints });
  await expect(pinned(other!)).rejects.toThrow('is not the pinned one');
  await expect(pinned('AB:CD')).rejects.toThrow('must hold SHA-256 fingerprints');
  const { id } = await pinned(`${other} ${own!.toLowerCase()}`);
  await expect(
    base.folder.call('updateSiemIntegration', { id, settings: { certificate_fingerprints: own! } }),
  ).rejects.toThrow('enter "HEC token" again');
});

test('an event in the failure store of Elastic has failed, and a missing alerts index is mentioned', async () => {
  const { settings } = await elasticLab();
  const { id, report, run, state, call } = await connected('elastic', settings);
  await report({ host: 'shop.corp.test', title: UNMAPPED, rule: 1 });
  await run('outbox', id);
  expect((await state()).deliveries).toMatchObject({ sent: 0, failed: 1 });
  const mistyped = {
    name: 'Other',
    provider: 'elastic',
    settings: { ...settings, alerts_index: 'mistyped' },
  };
  expect(JSON.stringify(await call('createSiemIntegration', mistyped))).toContain(
    'alerts index does not exist',
  );
});

test("nothing is sent to a printer's port", async () => {
  const printer = await tcpLab((socket) => socket.destroy(), { port: 9109 });
  const { call } = await estateIn(base);
  const refused = (attempt: Promise<unknown>) => expect(attempt).rejects.toThrow('A printer would print');
  await refused(
    connected('elastic', { endpoint_url: `https://${printer.endpoint}`, api_key: 'key-key-key' }),
  );
  for (const scheme of ['tcp', 'udp'])
    await refused(connected('qradar', { endpoint_url: `${scheme}://${printer.endpoint}` }));
  await refused(
    call('createChannel', {
      name: 'Hook',
      provider: 'webhook',
      settings: { url: `http://${printer.endpoint}` },
    }),
  );
  expect(printer.connections).toBe(0);
});

test('a message that Slack cannot take is not tried again, and a web page is no receipt', async () => {
  let answer: [number, string] = [200, '<html>Sign in</html>'];
  const slack = await service(() => answer);
  const { call, report, run } = await estateIn(base);
  const wish = {
    name: 'Slack',
    provider: 'slack',
    settings: { webhook_url: `${slack.origin}/services/T/B/x` },
  };
  await expect(call('createChannel', wish)).rejects.toThrow('is a web page');
  answer = [200, 'ok'];
  const { id } = await call('createChannel', wish);
  answer = [400, 'invalid_payload'];
  await report({ host: 'shop.corp.test', rule: 1 });
  await run('outbox', id);
  expect((await call('listChannels')).channels[0].deliveries).toMatchObject({ failed: 1, waiting: 0 });
});

test('retention removes old events and resolved warnings, and keeps an open one', async () => {
  const lab = await elasticLab();
  lab.alerts.push(...alertsOf(2));
  const { id, project, run, call, warnings } = await connected('elastic', lab.settings);
  await run('siem', id);
  const done = await raiseWarning(base.db, {
    projectId: project,
    assetId: null,
    key: 'done',
    type: 'other',
    title: 'Done',
    description: '',
    source: 'Lab',
  });
  const old = fromNow(-31 * DAY_MS);
  await base.db
    .updateTable('warnings')
    .set({ status: 'resolved', handled_at: old })
    .where('id', '=', done.id)
    .execute();
  await base.db
    .updateTable('siem_events')
    .set({ created_at: old })
    .where('event_id', '=', '000000')
    .execute();
  await base.set({ retention_event_days: 30 });
  await run('retention');
  expect([
    (await call('listSiemEvents')).total,
    (await warnings()).length,
    await warnings(['resolved']),
  ]).toEqual([1, 1, []]);
});

test('a web page in place of the API is no success', async () => {
  const portal = await site({ '*': '<h1>Sign in</h1>' });
  await expect(connected('elastic', { endpoint_url: portal.origin, api_key: 'key-key-key' })).rejects.toThrow(
    'not one that Elastic gives',
  );
});

test('TLS is verified, against the authority that was given', async () => {
  const identity = await certificate({ names: ['127.0.0.1'] });
  const { settings } = await elasticLab({ tls: identity });
  await expect(connected('elastic', settings)).rejects.toThrow('certificate is not trusted');
  await expect(
    connected('elastic', { ...settings, ca_certificate: (await certificate()).cert }),
  ).rejects.toThrow('not trusted');
  await connected('elastic', { ...settings, ca_certificate: identity.cert });
});

describe.skipIf(lacks('rsyslogd'))('a real rsyslog', () => {
  const title = 'Pipe | equals = back\\slash ^ caret\nnext\tline é';

  async function rsyslog() {
    const [port, log] = [await freePort(), join(scratchFolder(), 'log')];
    const config = file(
      'rsyslog.conf',
      `module(load="imtcp") module(load="imudp")
      input(type="imudp" address="127.0.0.1" port="${port}") input(type="imtcp" address="127.0.0.1" port="${port}")
      template(name="plain" type="string" string="%syslogseverity-text% %app-name% %msg%\\n")
      if $app-name != "rsyslogd" then action(type="omfile" file="${log}" template="plain")`,
    );
    await start('rsyslogd', ['-n', '-f', config, '-i', `${log}.pid`], port);
    return {
      port,
      lines: () => (existsSync(log) ? readFileSync(log, 'utf8').split('\n').filter(Boolean) : []),
    };
  }

  test.for([
    ['arcsight', 'tcp'],
    ['arcsight', 'udp'],
    ['qradar', 'tcp'],
    ['qradar', 'udp'],
  ])('takes %s over %s, an event a line', async ([provider, transport]) => {
    const { port, lines } = await rsyslog();
    const { id, call, run } = await connected(provider!, {
      endpoint_url: `${transport}://127.0.0.1:${port}`,
    });
    await call('addFinding', {
      title: title.replace(/\s/g, ' '),
      severity: 'high',
      location: 'https://shop.corp.test/?a=b',
      description: `${title} ${'é'.repeat(5000)}`,
    });
    await run('outbox', id);
    const [line, ...others] = await waitFor('the event', () => (lines().length > 0 ? lines() : undefined));
    expect(others).toEqual([]);
    expect(Buffer.byteLength(line!)).toBeLessThan(transport === 'udp' ? 1024 : 4096);
    if (provider === 'arcsight') {
      expect(line).toContain('err parapet CEF:0|Parapet|Parapet|');
      expect(line).toContain(
        '|finding.created|New finding: Pipe \\| equals = back\\\\slash ^ caret next line é|8|rt=',
      );
      expect(line).toContain(
        'request=https://shop.corp.test/?a\\=b msg=Pipe | equals \\= back\\\\slash ^ caret\\nnext line é',
      );
    } else {
      const [, attributes] = line!.split(
        /^err parapet LEEF:2\.0\|Parapet\|Parapet\|[\d.]+\|finding\.created\|\^\|/,
      );
      const pairs = Object.fromEntries(attributes!.split('^').map((pair) => pair.split(/=(.*)/)));
      expect(pairs).toMatchObject({
        sev: '8',
        dstHost: 'shop.corp.test',
        dstPort: '443',
        title: 'New finding: Pipe | equals = back\\slash   caret next line é',
      });
    }
  });
});
