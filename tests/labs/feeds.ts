import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { folderOwner } from '../../src/core/access/accounts/actor.js';
import { importFeeds } from '../../src/core/features/feeds/import.js';
import type { Database } from '../../src/core/platform/store/sql.js';
import { type MockResponse, site, typed } from './servers.js';
import { template, zipped } from './templates.js';

// Made-up data in the shapes of the real feeds. The ids CVE-2099-… do not exist.

export const SAMPLES = process.env.PARAPET_SAMPLES;

export function sample(path: string): Buffer {
  return readFileSync(join(SAMPLES!, 'feeds', path));
}

export function filesOf(...contents: (string | Buffer | object)[]) {
  return contents.map((content, index) => {
    const isData = typeof content === 'object' && !Buffer.isBuffer(content);
    const bytes = Buffer.from(isData ? JSON.stringify(content) : (content as string));
    return { name: `file${index + 1}`, bytes: Readable.from([bytes]) };
  });
}

export function feed(db: Database, ...contents: (string | Buffer | object)[]) {
  return importFeeds(db, filesOf(...contents), folderOwner(), new AbortController().signal);
}

export function nvdRecord(
  id: string,
  cpe: string,
  bounds: object = { versionEndExcluding: '9.0.0' },
  rest: object = {},
) {
  const cvssData = { baseScore: 7.5, vectorString: 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:N/A:N' };
  return {
    id,
    published: '2019-12-01T00:00:00.000',
    lastModified: '2020-01-01T00:00:00.000',
    descriptions: [{ lang: 'en', value: 'A made-up flaw.' }],
    metrics: { cvssMetricV31: [{ type: 'Primary', cvssData }] },
    configurations: [
      {
        nodes: [
          { operator: 'OR', cpeMatch: [{ vulnerable: true, criteria: `cpe:2.3:a:${cpe}`, ...bounds }] },
        ],
      },
    ],
    ...rest,
  };
}

/** A record that NIST has not analysed, with what its assigner says of one product. */
export function vendorRecord(id: string, product: object, rest: object = {}) {
  return {
    ...nvdRecord(id, ''),
    configurations: [],
    vulnStatus: 'Deferred',
    sourceIdentifier: 'cna@vendor.test',
    affected: [{ source: 'cna@vendor.test', affectedData: [product] }],
    ...rest,
  };
}

export function nvdPage(records: object[], totalResults = records.length) {
  return { totalResults, vulnerabilities: records.map((cve) => ({ cve })) };
}

export function kevOf(...ids: string[]) {
  const vulnerabilities = ids.map((cveID) => ({
    cveID,
    dateAdded: '2024-02-03',
    knownRansomwareCampaignUse: 'Known',
  }));
  return { catalogVersion: '1', dateReleased: new Date().toISOString(), vulnerabilities };
}

export function epssOf(scores: Record<string, number>): string {
  const rows = Object.entries(scores).map(([id, chance]) => `${id},${chance},0.5\n`);
  return `#model_version:v1,score_date:2024-01-13T00:00:00+0000\ncve,epss,percentile\n${rows.join('')}`;
}

export const RETIRE = {
  'Swiper.js': {
    npmname: 'swiper',
    vulnerabilities: [
      {
        below: '6.5.1',
        severity: 'high',
        cwe: ['CWE-1321'],
        identifiers: { summary: 'Made up', githubID: 'GHSA-made-up' },
      },
      { below: '5.999.999', severity: 'low', cwe: ['CWE-1104'], identifiers: { retid: '1' } },
    ],
  },
};

export const LIFECYCLES = {
  total: 1,
  result: [
    {
      name: 'nginx',
      releases: [
        { name: '1.90', isEol: false, eolFrom: '2999-01-01' },
        { name: '1.18', isEol: true, eolFrom: '2021-04-20' },
        { name: '1.1', isEol: true, eolFrom: null },
      ],
    },
  ],
};

export const RECOG = `<fingerprints matches="ftp.banner">
  <fingerprint pattern="^Welcome aboard, build (\\d+\\.\\d+) " flags="REG_ICASE">
    <param pos="0" name="service.vendor" value="Lab"/><param pos="0" name="service.product" value="Ferry"/>
    <param pos="1" name="service.version"/><param pos="0" name="service.cpe23" value="cpe:/a:lab:ferry:{service.version}"/>
  </fingerprint>
  <fingerprint pattern="^(\\w+\\s?)+$"><param pos="0" name="service.product" value="Slow"/></fingerprint>
  <fingerprint pattern="(?=ahead)"/>
</fingerprints>`;

/** Mocks every source. NVD gives two records a page. `interfere` may answer in its place. */
export async function feedSources() {
  const json = (value: object): MockResponse => typed('application/json', JSON.stringify(value));
  const state = {
    records: [] as ReturnType<typeof nvdRecord>[],
    interfere: undefined as ((url: URL) => MockResponse | undefined) | undefined,
  };
  const templates = await zipped([template('acme')]);
  const pages: Record<string, (url: URL) => MockResponse> = {
    '/archive/refs/heads/main.zip': () => typed('application/zip', templates),
    '/known_exploited_vulnerabilities.json': () =>
      json(kevOf('CVE-2099-0001', 'CVE-2099-0002', 'CVE-2099-0003')),
    '/epss_scores-current.csv.gz': () => ({ status: 302, headers: { location: '/dated.csv.gz' } }),
    '/dated.csv.gz': () => typed('application/octet-stream', gzipSync(epssOf({ 'CVE-2099-0001': 0.9 }))),
    '/jsrepository-v5.json': () => json(RETIRE),
    '/api/v1/products/full': () => json(LIFECYCLES),
    '/rest/json/cves/2.0': ({ searchParams: query }) => {
      const [kind, field] = query.has('pubStartDate')
        ? (['pub', 'published'] as const)
        : (['lastMod', 'lastModified'] as const);
      const [cpe, from, to] = ['virtualMatchString', `${kind}StartDate`, `${kind}EndDate`].map((name) =>
        query.get(name),
      );
      if (!cpe && !(Date.parse(to!) - Date.parse(from!) <= 120 * 86_400_000)) return { status: 404 };
      // A query by product sees only NIST's own analysis.
      const found = state.records.filter((record) =>
        cpe
          ? JSON.stringify(record.configurations).includes(`"${cpe}"`)
          : record[field] >= from! && record[field] <= to!,
      );
      const start = Number(query.get('startIndex'));
      return json(nvdPage(found.slice(start, start + 2), found.length));
    },
  };
  const lab = await site({
    '*': (url) => state.interfere?.(url) ?? pages[url.pathname]?.(url) ?? { status: 404 },
  });
  const urls = ['nvd', 'kev', 'epss', 'retire', 'endoflife', 'templates'].map((id) => [
    `${id}_base_url`,
    lab.origin,
  ]);
  return Object.assign(state, { lab, settings: { ...Object.fromEntries(urls), nvd_pause: 0 } });
}
