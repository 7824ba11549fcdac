import { describe, expect, test } from 'vitest';
import { folderOwner } from '../../../../src/core/access/accounts/actor.js';
import { testingHours } from '../../../../src/core/access/projects/hours.js';
import { createProject } from '../../../../src/core/access/projects/projects.js';
import { openStore } from '../../../../src/core/api/open-store.js';
import { confirmAuthorization, unconfirmedTargets } from '../../../../src/core/results/scans/authorize.js';
import { createScan } from '../../../../src/core/results/scans/lifecycle.js';
import { planScan } from '../../../../src/core/results/scans/plan-scan.js';
import {
  PRESETS,
  SCAN_TYPES,
  STEP_CATALOGUE,
  tierAllows,
} from '../../../../src/core/shared/catalogue/index.js';
import { STEP_IDS } from '../../../../src/core/shared/catalogue/steps.js';
import type { ScanRequest } from '../../../../src/core/shared/contracts/request.js';
import { TierError } from '../../../../src/core/shared/support/errors.js';
import { dnsLab } from '../../../labs/dns.js';
import { atEnd } from '../../../support/resources.js';

// Plans only: no scan is run here.

const store = await openStore();
atEnd(store.close);
const plan = (request: Partial<ScanRequest>) => planScan(store.db, { targets: ['a.test'], ...request });

test('the catalogue has 19 steps, and a Professional preset holds none above that tier', () => {
  expect(STEP_IDS).toHaveLength(19);
  expect(Object.keys(SCAN_TYPES)).toEqual(['quick', 'deep', 'web', 'vuln']);
  const professional = PRESETS.filter(({ tierRequired }) => tierRequired === 'Professional').flatMap(
    ({ steps }) => steps,
  );
  expect(professional.filter((id) => !tierAllows('Professional', STEP_CATALOGUE[id].tierRequired))).toEqual(
    [],
  );
});

describe('the choice of steps', () => {
  test('a URL gets no port scan unless asked', async () => {
    const targets = ['https://a.test'];
    expect(await plan({ targets })).toMatchObject({
      steps: STEP_IDS.filter((id) => !/port_scan|passive_recon|subdomain_scan|osint|github/.test(id)),
      sweepsUrlHosts: false,
    });
    expect(await plan({ targets, ports: '80' })).toMatchObject({
      steps: { 0: 'port_scan' },
      sweepsUrlHosts: true,
    });
    expect(await plan({ targets: [...targets, 'b.test'] })).toMatchObject({
      steps: expect.arrayContaining(['port_scan', 'passive_recon']),
      sweepsUrlHosts: false,
    });
  });

  test('a step brings the collectors that it needs', async () => {
    expect(await plan({ steps: ['SSL-analysis'] })).toMatchObject({
      steps: ['ssl_analysis'],
      supportingSteps: ['port_scan'],
    });
  });

  test('a type gives its steps', async () => {
    expect(await plan({ type: 'vuln' })).toMatchObject({
      steps: ['port_scan', 'ssl_analysis', 'vuln_scan', 'network_penetration'],
      notices: [],
    });
  });

  test('the tier is enforced in the core', async () => {
    await expect(
      planScan(store.db, { targets: ['a.test'], steps: ['port_scan'] }, { ...folderOwner(), tier: 'Free' }),
    ).rejects.toThrow(TierError);
  });
});

test.for<[Partial<ScanRequest>, string]>([
  [{ targets: [' '] }, 'Target Required'],
  [{ steps: [] }, 'No Steps or Files Selected'],
  [{ steps: ['web_crawl'], type: 'web' }, 'in one way'],
  [{ targets: ['http://169.254.169.254/'] }, 'cloud metadata'],
  [{ targets: ['169.254.0.0/24'] }, 'link-local'],
  [{ targets: ['0.0.0.0'] }, 'not the address of one host'],
  [{ headers: ['X-A: b\r\nX-Injected: c'] }, 'line break'],
  [{ exclude: ['admin'] }, 'write "/admin"'],
  [{ exclude: ['*.pdf'] }, 'write "/*.pdf"'],
  [{ rate: 0 }, 'rate'],
  [{ project: 'mistyped' }, 'There is no project'],
])('%j is refused', ([request, message]) => expect(plan(request)).rejects.toThrow(message));

test('public targets need a confirmation, once in each project', async () => {
  const { resolver } = await dnsLab((name) => (name === 'public.test' ? '203.0.113.1' : '10.0.0.1'));
  const request = {
    targets: ['https://public.test', 'inside.test', '10.0.0.0/24', '198.51.100.0/30'],
    resolver,
  };
  const unconfirmed = async (project?: string) =>
    unconfirmedTargets(await plan({ ...request, project }), new AbortController().signal);
  await createProject(store.db, 'second');

  expect(await unconfirmed()).toEqual(['public.test', '198.51.100.0/30']);
  await confirmAuthorization(store.db, await plan(request), 'tester');
  expect(await unconfirmed()).toEqual([]);
  expect(await unconfirmed('second')).toHaveLength(2);
});

describe('rules of engagement', () => {
  test('a target outside the allow-list is refused, whatever the flags', async () => {
    await createProject(store.db, 'narrow', { allow: ['*.a.test'] });
    await expect(
      plan({ project: 'narrow', targets: ['b.test'], scope: ['b.test'], authorized: true }),
    ).rejects.toThrow('does not cover b.test');
    expect((await plan({ project: 'narrow', targets: ['x.a.test'] })).rules.allow).toEqual(['*.a.test']);
  });

  test('no scan starts outside the testing hours', async () => {
    const inThreeDays = new Date(Date.now() + 3 * 86_400_000).toUTCString().slice(0, 3);
    await createProject(store.db, 'later', { hours: [`${inThreeDays} 00:00-24:00`] });
    await expect(createScan(store, await plan({ project: 'later' }))).rejects.toThrow('may be tested only');
  });

  test('hours follow their time zone, and may cross midnight', () => {
    const isOpen = testingHours({ hours: ['Fri 22:00-06:00'], timezone: 'Asia/Tokyo' });
    const moments = [
      '2027-01-01T12:59Z',
      '2027-01-01T13:00Z',
      '2027-01-01T20:59Z',
      '2027-01-01T21:00Z',
      '2027-01-02T13:00Z',
    ];
    expect(moments.map((moment) => isOpen(new Date(moment)))).toEqual([false, true, true, false, false]);
  });
});
