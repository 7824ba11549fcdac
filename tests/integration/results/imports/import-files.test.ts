import { createReadStream, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { openStore } from '../../../../src/core/api/open-store.js';
import type { Store } from '../../../../src/core/platform/store/store.js';
import { listFindings } from '../../../../src/core/results/findings/list.js';
import { getFindingDetail } from '../../../../src/core/results/findings/queries.js';
import { reportAsCsv } from '../../../../src/core/results/formats/export/csv.js';
import { importFiles } from '../../../../src/core/results/imports/import-files.js';
import { deleteScan } from '../../../../src/core/results/scans/lifecycle.js';
import { buildReport } from '../../../../src/core/results/scans/report.js';
import { postgres } from '../../../labs/daemons.js';
import {
  manyFlaws,
  nessusCsv,
  nessusXml,
  nmapXml,
  nucleiLines,
  openvasXml,
  sarif,
  sarifResult,
  trivyJson,
  zapJson,
} from '../../../labs/tool-reports.js';
import { projectIn } from '../../../support/imports.js';
import { lacks } from '../../../support/programs.js';
import { atEnd, scratchFolder, waitFor } from '../../../support/resources.js';

const [CVE, OTHER_CVE] = ['CVE-2021-41773', 'CVE-2021-42013'];
const [ON_A, ON_B] = [{ host: 'a.test' }, { host: 'b.test' }];
const COMPLETE = { isComplete: true };

describe.for(['SQLite', 'PostgreSQL'])('importing on %s', (engine) => {
  const isMissing = engine === 'PostgreSQL' && lacks('postgres');
  const it = test.skipIf(isMissing);
  let store: Store;
  /** Another connection, as of another process. */
  let second: Store;
  beforeAll(async () => {
    if (isMissing) return;
    const place = { home: scratchFolder(), databaseUrl: engine === 'SQLite' ? '' : (await postgres()).url() };
    [store, second] = [await openStore(place), await openStore(place)];
    atEnd(() => Promise.all([store.close(), second.close()]));
  });
  afterEach(() => void vi.useRealTimers());

  it('changes nothing with the same results again, shuffled, or twice at once', async () => {
    const results = Array.from({ length: 34 }, (_, index) =>
      sarifResult('sql', `src/${index % 4}.c`, index < 30 ? index + 1 : 1, {
        message: { text: index < 30 ? 'Input reaches a query.' : `Input ${index} reaches a query.` },
        partialFingerprints: index % 2 ? { 'line/v1': 'the-same' } : {},
      }),
    );
    const shuffled = results.map((_, index) => results[(index * 13 + 5) % results.length]!);
    const project = await projectIn(store);
    const identities = async () =>
      (await project.findings()).map(({ id, status, location, evidence }) => [
        id,
        status,
        location,
        evidence,
      ]);

    const atOnce = await Promise.all([
      project.import(sarif(results), COMPLETE),
      project.import(sarif(shuffled), COMPLETE, second),
    ]);
    expect(atOnce.map(({ summary }) => summary.new).sort()).toEqual([0, 34]);
    const before = await identities();
    expect(before).toHaveLength(34);

    for (const content of [sarif(results), sarif(shuffled)]) {
      const { summary } = await project.import(content, COMPLETE);
      expect(summary).toEqual({ format: 'sarif', records: 34, new: 0, merged: 34, skipped: 0 });
      expect(await identities()).toEqual(before);
    }
  });

  describe('one CVE on one host and port', () => {
    const reports = [
      nessusXml([{ ...ON_A, cves: [CVE, OTHER_CVE] }]),
      nucleiLines([
        { ...ON_A, cves: [CVE] },
        { ...ON_A, port: 8443, cves: [CVE] },
      ]),
      nmapXml([{ ...ON_A, cves: [OTHER_CVE] }]),
    ];

    it.for(['in turn', 'in reverse', 'in one command'])(
      'is one finding with each source: %s',
      async (way) => {
        const project = await projectIn(store);
        if (way === 'in one command') await project.import(reports);
        else
          for (const report of way === 'in turn' ? reports : reports.toReversed())
            await project.import(report);

        const findings = await project.findings();
        expect(findings.map(({ check, sources }) => `${check} ${sources}`).sort()).toEqual([
          `${CVE} nessus,nuclei`,
          `${CVE} nuclei`,
          `${OTHER_CVE} nessus,nmap`,
        ]);
        const [shared, ...others] = await listFindings(store.db, project.project, { source: 'nmap' });
        expect(others).toEqual([]);
        expect((await getFindingDetail(store.db, shared!.id)).sightings).toHaveLength(2);
      },
    );

    it.for([0, 1])(
      'is one finding when one tool names the host and another its address: %i',
      async (first) => {
        const named = nucleiLines([{ ...ON_A, ip: '10.0.0.5', cves: [CVE] }]);
        const both = [named, nessusCsv([{ host: '10.0.0.5', cves: [CVE] }])];
        const project = await projectIn(store);
        for (const turn of [0, 1, 2, 3]) await project.import(both[(first + turn) % 2]!, COMPLETE);
        expect(await project.findings()).toMatchObject([{ sources: ['nessus', 'nuclei'], status: 'open' }]);
      },
    );

    it('stays apart on two names of one address, and in two projects', async () => {
      const [project, other] = [await projectIn(store), await projectIn(store)];
      await other.import(nessusCsv([{ host: '10.0.0.5', cves: [CVE] }]));
      await project.import(nucleiLines([{ ...ON_A, ip: '10.0.0.5', cves: [CVE] }]));
      await project.import(nessusXml([{ ...ON_B, ip: '10.0.0.5', cves: [CVE] }]));
      expect((await project.findings()).map(({ sources }) => sources.join()).sort()).toEqual([
        'nessus',
        'nuclei',
      ]);
    });

    it('takes the gravest of its records and the evidence of all, in any order and across batches', async () => {
      const [mild, grave] = [1, 4].map((level) => ({
        ...ON_A,
        rule: level,
        level,
        cves: [CVE],
        output: `Seen ${level}`,
      }));
      const seen = [];
      for (const flaws of [
        [mild!, grave!],
        [grave!, mild!],
        [mild!, ...manyFlaws(4000), grave!],
      ]) {
        const project = await projectIn(store);
        const { summary } = await project.import(nessusCsv(flaws));
        const [found] = await listFindings(store.db, project.project, {
          host: 'a.test',
          severity: ['critical'],
        });
        seen.push([summary.merged, found?.evidence.summary]);
      }
      expect(seen).toEqual(Array(3).fill([1, 'Seen 1\n\n* * *\n\nSeen 4']));
    });
  });

  it('keeps triage through a changed title and a complete import, until an acceptance expires', async () => {
    const project = await projectIn(store);
    await project.import(nessusXml([ON_A, ON_B]));
    const [a, b] = await project.findings();
    await project.triage(a!.id, { status: 'false_positive' });
    await project.triage(b!.id, { status: 'accepted', until: '2099-01-01' });

    const retitled = [ON_A, ON_B].map((flaw) => ({ ...flaw, title: 'Other words' }));
    for (const content of [nessusXml(retitled), nessusXml([], ['a.test', 'b.test']), nessusCsv(retitled)]) {
      await project.import(content, COMPLETE);
      expect(await project.statuses()).toEqual(['a.test:443 false_positive', 'b.test:443 accepted']);
    }
    vi.useFakeTimers({ now: new Date('2099-01-02T00:00:01Z'), toFake: ['Date'] });
    expect(await project.statuses()).toEqual(['a.test:443 false_positive', 'b.test:443 open']);
  });

  describe('closing', () => {
    it('takes a complete, whole and successful scan of that host by that tool', async () => {
      const project = await projectIn(store);
      await project.import(openvasXml([ON_A, ON_B]));
      const clean = openvasXml([], 'Done', ['a.test']);

      await project.import(clean);
      await project.import('', COMPLETE);
      await project.import(openvasXml([]), COMPLETE);
      await project.import(nessusXml([], ['a.test']), COMPLETE);
      await expect(project.import(clean.slice(0, -5), COMPLETE)).rejects.toThrow(/cut short/);
      const stopped = await project.import(openvasXml([], 'Stopped', ['a.test']), COMPLETE);
      const damaged = await project.import(openvasXml([{ ...ON_A, rule: 2 }, { host: '' }]), COMPLETE);
      expect(stopped.notices).toEqual([
        'file1: nothing is closed, because the status of its scan is "Stopped"',
      ]);
      expect(damaged.notices.at(-1)).toBe('file1: nothing is closed, because not every record could be read');
      await deleteScan(store.db, damaged.scanId);
      expect(await project.statuses()).toEqual(['a.test:443 open', 'b.test:443 open']);

      const { scanId } = await project.import(clean, COMPLETE);
      expect(await project.statuses()).toEqual(['a.test:443 resolved', 'b.test:443 open']);
      const [closed] = (await buildReport(store.db, scanId)).findings;
      expect(closed).toMatchObject({ change: 'resolved', verified: true });
      expect((await getFindingDetail(store.db, closed!.id)).history.at(-1)).toMatchObject({
        actor: 'openvas',
        value: 'resolved',
        scan_id: scanId,
      });

      const again = await project.import(openvasXml([ON_A]));
      expect((await buildReport(store.db, again.scanId)).findings).toMatchObject([
        { id: closed!.id, change: 'reopened', status: 'open' },
      ]);
    });

    it('waits until every tool that saw a finding has taken it back', async () => {
      const project = await projectIn(store);
      await project.import([nessusXml([{ ...ON_A, cves: [CVE] }]), openvasXml([{ ...ON_A, cves: [CVE] }])]);
      const { scanId } = await project.import(nessusXml([], ['a.test']), COMPLETE);
      expect((await buildReport(store.db, scanId)).findings).toMatchObject([
        {
          status: 'open',
          change: 'not_retested',
          change_reason: expect.stringContaining('also found by openvas'),
        },
      ]);
      await project.import(openvasXml([], 'Done', ['a.test']), COMPLETE);
      expect(await project.statuses()).toEqual(['a.test:443 resolved']);
    });

    const alert = { instances: [{ uri: 'https://a.test/' }] };
    const suppressed = sarifResult('sql', 'a.c', 1, { suppressions: [{ kind: 'inSource' }] });
    const analysed = { artifacts: [{ location: { uri: 'a.c' } }] };
    it.for<[string, string, string[], string]>([
      [
        'nmap',
        nmapXml([{ ...ON_A, cves: [CVE] }]),
        [nmapXml([ON_A], { args: '-sV' }), nmapXml([{ ...ON_A, port: 22 }], { ports: '22' })],
        nmapXml([{ ...ON_A, port: 22 }]),
      ],
      [
        'ZAP',
        zapJson('https://a.test', [alert]),
        [zapJson('https://a.test:8443', [])],
        zapJson('https://a.test', []),
      ],
      ['Trivy', trivyJson('shop:1', [CVE]), [trivyJson('blog:1', [])], trivyJson('shop:2', [])],
      [
        'SARIF',
        sarif([sarifResult('sql', 'a.c', 1)]),
        [
          sarif([]),
          sarif([suppressed]),
          sarif([], { ...analysed, invocations: [{ executionSuccessful: false }] }),
        ],
        sarif([], analysed),
      ],
    ])('reaches only as far as the scan did: %s', async ([, found, elsewhere, clean]) => {
      const project = await projectIn(store);
      for (const content of [found, ...elsewhere]) await project.import(content, COMPLETE);
      expect(await project.findings()).toMatchObject([{ status: 'open' }]);
      await project.import(clean, COMPLETE);
      expect(await project.findings()).toMatchObject([{ status: 'resolved' }]);
    });
  });

  describe('all or nothing', () => {
    it('undoes the good files when a later one is bad', async () => {
      const project = await projectIn(store);
      await project.import(nessusXml([ON_A]));
      await project.triage((await project.findings())[0]!.id, { status: 'resolved' });
      const before = await project.findings();

      const files = [nessusXml([{ ...ON_A, level: 4 }, ...manyFlaws(700)]), '<nmaprun><host>'];
      await expect(project.import(files)).rejects.toThrow(/^file2 cannot be imported: it is cut short/);
      expect(await project.findings()).toEqual(before);
      expect(await project.rows()).toBe(1);
      expect(await project.scans()).toHaveLength(1);
    });

    it('shows nothing while it runs, and nothing once it is stopped', async () => {
      const [project, upload, stop] = [await projectIn(store), new PassThrough(), new AbortController()];
      const running = project.import(upload, { signal: stop.signal });
      upload.write(nucleiLines(manyFlaws(4200)));
      await waitFor('staged findings', project.rows);
      expect([await project.findings(), await project.scans()]).toEqual([[], []]);

      stop.abort();
      await expect(running).rejects.toThrow(/abort/);
      expect(await project.rows()).toBe(0);
    });

    it('refuses a file past the limit before reading it', async () => {
      const file = { name: 'huge', size: 2 ** 30 + 1, bytes: new PassThrough() };
      await expect(importFiles(store, [file])).rejects.toThrow(
        /huge cannot be imported: it is larger than 1 GB/,
      );
    });
  });

  it.for(['json', 'csv'])('reads its own %s back, with fingerprints, sources and triage', async (format) => {
    const [from, to] = [await projectIn(store), await projectIn(store)];
    const flaws = [{ ...ON_A, title: '=1+1', cves: [CVE], output: '-one\n\ttwo' }, ON_B];
    await from.import(nessusXml([{ ...ON_A, rule: 9 }]));
    const { scanId } = await from.import(
      [nessusXml(flaws), openvasXml([flaws[0]!]), trivyJson('shop:1', [CVE])],
      COMPLETE,
    );
    await from.triage((await from.findings())[0]!.id, {
      status: 'accepted',
      until: '2099-01-01',
      assignee: 'ops',
    });
    const report = await buildReport(store.db, scanId);
    const exported = format === 'json' ? JSON.stringify(report) : reportAsCsv(report);

    const { summary, scanId: copy } = await to.import(exported);
    expect(summary).toEqual({ format: `parapet-${format}`, records: 4, new: 3, merged: 0, skipped: 1 });
    const own = { id: '', first_seen_at: '', last_seen_at: '', due_at: '' };
    expect((await buildReport(store.db, copy)).findings.map((finding) => ({ ...finding, ...own }))).toEqual(
      report.findings.slice(0, 3).map((finding) => ({ ...finding, ...own })),
    );
    expect((await from.import(exported)).summary).toMatchObject({ new: 0, merged: 3 });
  });
});

const samples = process.env.PARAPET_SAMPLES;

describe.runIf(samples)("real tools' reports", () => {
  const folder = join(samples ?? '', 'imports');
  const [, ...rows] = samples ? readFileSync(join(folder, 'EXPECTED.tsv'), 'utf8').trim().split('\n') : [];
  let store: Store;
  beforeAll(async () => {
    store = await openStore({ home: scratchFolder() });
    atEnd(store.close);
  });

  test.for(rows.map((row) => row.split('\t')))(
    '%s is accounted for',
    async ([file, format, , , ports, records]) => {
      const [project, path] = [await projectIn(store), join(folder, file!)];
      const { summary, scanId, notices } = await project.import(createReadStream(path));
      expect(summary).toMatchObject({ format, records: Number(records) });
      expect(summary.new + summary.merged + summary.skipped).toBe(summary.records);
      expect(notices.length > 0).toBe(summary.skipped > 0 || statSync(path).size === 0);
      expect((await buildReport(store.db, scanId)).ports).toHaveLength(Number(ports) || 0);

      const before = await project.statuses();
      const again = await project.import(createReadStream(path), COMPLETE);
      expect(again.summary).toEqual({ ...summary, new: 0, merged: summary.new + summary.merged });
      expect(again.notices.join()).not.toContain('not every record could be read');
      expect(await project.statuses()).toEqual(before);
    },
  );
});
