import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { controlsOf } from '../../../src/core/features/compliance/frameworks/index.js';
import { addMonths } from '../../../src/core/features/compliance/schedule.js';
import { fromNow } from '../../../src/core/platform/store/sql.js';
import { runQueuedScan } from '../../../src/core/results/scans/run-queued.js';
import { submitScan } from '../../../src/core/results/scans/submit.js';
import { DAY_MS, dayOf } from '../../../src/core/shared/catalogue/units.js';
import { type Assessment, FRAMEWORK_IDS } from '../../../src/core/shared/contracts/compliance.js';
import { certificate } from '../../labs/certificates.js';
import { file } from '../../labs/daemons.js';
import { mailbox } from '../../labs/mail.js';
import { freePort } from '../../labs/ports.js';
import { site } from '../../labs/servers.js';
import { service } from '../../labs/siems.js';
import { Cli } from '../../support/cli.js';
import { textOfDocx, textOfPdf } from '../../support/formats.js';
import { estateIn } from '../../support/jobs.js';
import { lacks } from '../../support/programs.js';
import { DATABASES, installation } from '../../support/server.js';

const inDays = (days: number) => dayOf(Date.now() + days * DAY_MS);

test('the frameworks have as many requirements as their sources', () => {
  expect(Object.fromEntries(FRAMEWORK_IDS.map((id) => [id, controlsOf(id).length]))).toEqual({
    soc2: 61,
    iso27001: 93,
    gdpr: 41,
    hipaa: 22,
    'pci-dss': 63,
    'ecc-2024': 28,
    pdpl: 29,
    'sama-cyber': 32,
    vision2030: 0,
  });
});

describe.for(DATABASES)('compliance on $engine', ({ isMissing, url }) => {
  const missing = isMissing();
  const it = test.skipIf(missing);
  let base: Awaited<ReturnType<typeof installation>>;
  beforeAll(async () => {
    if (!missing) base = await installation({ databaseUrl: await url() });
  });

  async function assessed() {
    const estate = await estateIn(base);
    const all = (): Promise<Assessment> => estate.call('getCompliance');
    return {
      ...estate,
      all,
      one: async (framework: string, id: string) =>
        (await all()).frameworks
          .find((each) => each.id === framework)!
          .requirements.find((each) => each.id === id)!,
      attest: (framework: string, requirement: string, more: object = {}) =>
        estate.call('updateRequirement', {
          framework,
          requirement,
          attestation: { status: 'compliant', statement: 'See the policy' },
          ...more,
        }),
    };
  }

  it('weak TLS makes its requirements non-compliant, a failed rescan leaves them so, and a fix clears them', async () => {
    const { project, all, one } = await assessed();
    const root = await certificate({ isAuthority: true });
    const [identity, port] = [await certificate({ issuer: root, names: ['127.0.0.1'] }), await freePort()];
    const scan = async () =>
      runQueuedScan(
        base.store,
        await submitScan(base.store, {
          project,
          targets: [`https://127.0.0.1:${port}`],
          steps: ['ssl_analysis'],
          ca: root.cert,
        }),
      );
    const failing = async () =>
      (await all()).frameworks
        .flatMap(({ requirements }) => requirements)
        .filter(({ status }) => status === 'non-compliant')
        .map(({ framework, id }) => `${framework} ${id}`);
    expect(await all()).toMatchObject({
      score: null,
      frameworks: FRAMEWORK_IDS.map(() => ({ status: 'not-assessed', assessed: 0 })),
    });

    const weak = await site(
      { '/': 'Hello' },
      { port, tls: { ...identity, minVersion: 'TLSv1', ciphers: 'DEFAULT@SECLEVEL=0' } },
    );
    await scan();
    const mapped = await failing();
    expect(mapped).toEqual(expect.arrayContaining(['soc2 CC6.7', 'pci-dss 4.2', 'iso27001 A.8.24']));
    expect(mapped).not.toContain('soc2 CC1.1');
    expect((await one('pci-dss', '4.2')).findings.map(({ title }) => title).join()).toMatch(/TLS|protocol/);

    weak.stop();
    await scan();
    expect(await failing()).toEqual(mapped);

    await site({ '/': 'Hello' }, { port, tls: { ...identity, minVersion: 'TLSv1.3' } });
    await scan();
    expect(await failing()).toEqual([]);
    expect((await one('pci-dss', '4.2')).evidence).not.toEqual([]);

    await base.db
      .updateTable('scans')
      .set({ created_at: fromNow(-91 * DAY_MS) })
      .where('project_id', '=', project)
      .execute();
    expect(await one('pci-dss', '4.2')).toMatchObject({ status: 'not-assessed', evidence: [] });
  });

  it('counts investigated and accepted findings of medium and above, over any attestation', async () => {
    const { call, one, attest } = await assessed();
    const flaw = (severity: string) =>
      call('addFinding', { title: `Weak TLS cipher, ${severity}`, severity, location: 'a.corp.test:443' });
    await flaw('low');
    await attest('soc2', 'CC6.7');
    expect((await one('soc2', 'CC6.7')).status).toBe('compliant');

    const findings = [(await flaw('medium')).id];
    await base.folder.call('triageFindings', { findings, status: 'investigating' });
    expect((await one('soc2', 'CC6.7')).status).toBe('non-compliant');
    await base.folder.call('triageFindings', {
      findings,
      status: 'accepted',
      reason: 'Until the move',
      until: inDays(30),
    });
    expect(await one('soc2', 'CC6.7')).toMatchObject({
      status: 'non-compliant',
      findings: [{ id: findings[0], accepted_by: expect.any(String), accepted_until: inDays(30) }],
    });
    await base.folder.call('triageFindings', { findings, status: 'false_positive' });
    expect((await one('soc2', 'CC6.7')).status).toBe('compliant');
  });

  it('scores what was shown of all that applies, and keeps the summary out of the mean', async () => {
    const { all, attest } = await assessed();
    for (const { id } of controlsOf('ecc-2024').slice(0, 14)) await attest('ecc-2024', id);
    const { score, frameworks } = await all();
    expect(score).toBe(50);
    expect(frameworks.filter((each) => each.score !== null)).toMatchObject([
      { id: 'ecc-2024', status: 'partial', assessed: 14, total: 28 },
      { id: 'vision2030', score: 16, total: 89 },
    ]);
  });

  it('takes the scheduled snapshot, reminds and alerts, each once and really', async () => {
    const [{ mails, settings }, hook] = [await mailbox(), await service(() => [200])];
    await base.set(settings);
    const { call, run, attest } = await assessed();
    const channel = await call('createChannel', {
      name: 'Hook',
      provider: 'webhook',
      settings: { url: hook.origin },
      event_types: ['compliance.alert'],
    });
    await attest('hipaa', controlsOf('hipaa')[0]!.id);
    await call('updateRequirement', {
      framework: 'soc2',
      requirement: 'CC1.1',
      assignee: 'ethics@corp.test',
      due_date: inDays(5),
    });
    await call('saveComplianceSettings', {
      frequency: 'quarterly',
      next_assessment: inDays(0),
      recipients: ['ciso@corp.test'],
    });
    for (let round = 0; round < 2; round++) {
      await run('compliance');
      await run('outbox', 'mail');
      await run('outbox', channel.id);
    }
    expect(mails.map(({ to, text }) => `${to} ${/^Subject: (.*)$/m.exec(text)![1]}`).sort()).toEqual([
      expect.stringMatching(/^ciso@corp.test HIPAA.* is below 70%/),
      `ciso@corp.test SOC 2 CC1.1 is due on ${inDays(5)}`,
      'ciso@corp.test The compliance assessment was taken',
      'ethics@corp.test SOC 2 CC1.1 is assigned to ethics@corp.test',
      `ethics@corp.test SOC 2 CC1.1 is due on ${inDays(5)}`,
    ]);
    expect([hook.requests.length, (await call('listComplianceNotices')).total]).toEqual([2, 4]);
    expect((await call('listSnapshots')).snapshots).toMatchObject([{ taken_by: null }]);
    expect((await call('getComplianceSettings')).settings.next_assessment).toBe(addMonths(inDays(0), 3));
  });
});

test.skipIf(lacks('pdftotext', 'python3'))(
  'the command line assesses, attests, and writes snapshots and an audit pack',
  async () => {
    const cli = new Cli();
    const { id } = await cli.json([
      'findings',
      'add',
      '--title',
      '=Weak TLS <b>cipher',
      '--severity',
      'high',
      '--location',
      'a.corp.test:443',
    ]);
    await cli.run([
      'findings',
      'set',
      id,
      '--status',
      'accepted',
      '--reason',
      'Until the move',
      '--until',
      inDays(9),
    ]);
    const attested = await cli.run([
      'compliance',
      'attest',
      'SOC2',
      'cc1.1',
      '--status',
      'compliant',
      '--statement',
      'Signed',
      '--attach',
      file('conduct.txt', 'Be good'),
    ]);
    expect(attested.stderr).toContain('CC1.1: Compliant');
    const [soc2, ...others] = await cli.json(['compliance']);
    expect([soc2, others.length]).toMatchObject([{ id: 'soc2', status: 'non-compliant', score: 2 }, 8]);
    expect(soc2.requirements[0]).toMatchObject({ id: 'CC1.1', status: 'compliant' });

    await cli.run(['compliance', 'snapshot', '-o', 'a.pdf', '-o', 'a.html', '-o', 'a.csv', '-o', 'a.docx']);
    const read = (name: string) => readFileSync(join(cli.cwd, name));
    expect(await textOfPdf(read('a.pdf'))).toMatch(/no certification.*Weak TLS.*Until the move/s);
    expect(await textOfDocx(read('a.docx'))).toMatch(/no certification.*Weak TLS.*Until the move/);
    expect(read('a.html').toString()).toContain('Weak TLS &lt;b&gt;cipher');
    expect(read('a.csv').toString()).toMatch(/"soc2","CC6\.7",.*,"non-compliant",/);

    await cli.run(['compliance', 'pack', 'pack.zip', '--from', inDays(-1)]);
    await execa('python3', ['-m', 'zipfile', '-e', 'pack.zip', 'pack'], { cwd: cli.cwd });
    const files = readdirSync(join(cli.cwd, 'pack'), { recursive: true }) as string[];
    expect(files.join()).toMatch(/conduct\.txt/);
    const named = (name: string) => read(join('pack', files.find((each) => each.endsWith(name))!)).toString();
    expect(named('exceptions.csv')).toMatch(new RegExp(`${id}","'=Weak.*${inDays(9)}","Until the move`));
    expect(
      [named('triage.csv'), named('overdue.csv'), named('scans.csv')].map((text) => text.includes(id)),
    ).toEqual([true, false, false]);
  },
);
