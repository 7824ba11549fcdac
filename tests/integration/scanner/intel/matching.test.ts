import { Readable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { type Advisory, holds, matchOf } from '../../../../src/core/scanner/intel/advisory.js';
import { endOfLifeOf } from '../../../../src/core/scanner/intel/end-of-life.js';
import { Knowledge } from '../../../../src/core/scanner/intel/knowledge.js';
import { nvdAdvisoriesOf } from '../../../../src/core/scanner/intel/nvd-store.js';
import { PRODUCTS, productNamed, productWithCpe } from '../../../../src/core/scanner/intel/products.js';
import { library, softwareOf } from '../../../../src/core/scanner/intel/software.js';
import { STARTER_KEV, starterAdvisoriesOf } from '../../../../src/core/scanner/intel/starter/index.js';
import { LIBRARY_ADVISORIES } from '../../../../src/core/scanner/intel/starter/libraries.js';
import { SERVER_ADVISORIES } from '../../../../src/core/scanner/intel/starter/servers.js';
import { entriesOf } from '../../../../src/core/scanner/intel/stored.js';
import { recognise } from '../../../../src/core/scanner/protocols/services/registry.js';
import { withFingerprints } from '../../../../src/core/scanner/steps/port-scan/fingerprinted.js';
import { xmlElements } from '../../../../src/core/shared/readers/xml.js';
import { feed, SAMPLES, sample } from '../../../labs/feeds.js';
import { engagement } from '../../../support/engagement.js';

describe.skipIf(!SAMPLES)('with the real feeds', async () => {
  if (!SAMPLES) return test('needs PARAPET_SAMPLES', () => {});
  const { db } = await engagement();
  const imported = await feed(
    db,
    ...['server-cves-reduced', 'api-page-2023', 'api-CVE-2021-44228'].map((name) =>
      sample(`nvd/${name}.json`),
    ),
    ...['kev/known_exploited_vulnerabilities.json', 'epss/epss_scores-2025-12-26-head.csv'].map(sample),
    ...['retire/jsrepository-v6.json', 'endoflife/products/nginx.md', 'endoflife/products/php.md'].map(
      sample,
    ),
  );
  const inNvd = (product: string) => nvdAdvisoriesOf(db, productNamed(product)!.cpes);

  test('each file is told by its content', async () => {
    expect(imported.map(({ feed: id }) => id).join(' ')).toBe(
      'nvd nvd nvd kev epss retire endoflife endoflife',
    );
    expect([imported[0], imported[3]]).toMatchObject([{ entries: 21, skipped: 1 }, { entries: 1404 }]);
    const { cycles } = await new Knowledge(db).dataOf(softwareOf('nginx', '1.10.3', ''));
    expect(endOfLifeOf('1.10.3', cycles, '2026-09-01')).toMatchObject({ cycle: '1.10', successor: '1.30' });
  });

  test.for([
    ['CVE-2024-6387', 'OpenSSH', '', '4.3p2 8.5p1 8.9p1 9.7p1', '4.4p1 8.4p1 9.8 9.8p1 10.0p2'],
    ['CVE-2023-38408', 'OpenSSH', '', '9.2p1 9.3 9.3p1', '9.3p2 9.4'],
    ['CVE-2016-6210', 'OpenSSH', '', '6.6.1p1 7.2p1 7.2p2', '7.3 7.3p1'],
    ['CVE-2018-15473', 'OpenSSH', '', '7.7p1', '7.8p1'],
    ['CVE-2017-7529', 'nginx', '', '1.2.1 1.12.1 1.13.2', '1.12.2 1.13.10'],
    ['CVE-2017-12617', 'Tomcat', '', '9.0.0.M1 8.0.9', '9.0.1 7.0.100'],
    ['CVE-2017-12615', 'Tomcat', '(Win64)', '7.0.79', '7.0.80'],
    ['CVE-2017-12615', 'Tomcat', '(Ubuntu)', '', '7.0.79'],
    ['CVE-2020-1938', 'Tomcat', '', '8.5.50', '1.12.0'],
  ])('%s in %s %s', async ([id, product, banner, affected, sound]) => {
    const advisory = (await inNvd(product!)).find((one) => one.id === id)!;
    const versions = `${affected} ${sound}`.split(' ');
    expect(
      versions.filter((version) => matchOf(advisory, softwareOf(product!, version, banner!))).join(' '),
    ).toBe(affected);
  });

  test("the score is NVD's own, wherever it is listed", async () => {
    const all = [...(await inNvd('Redis')), ...(await inNvd('PHP'))];
    expect(['CVE-2025-49844', 'CVE-2019-11043'].map((id) => all.find((one) => one.id === id)?.cvss)).toEqual([
      8.8, 9.8,
    ]);
  });

  /** Every bound of either, and the versions just beside it. */
  function disagreements(ours: Advisory, theirs: Advisory): string[] {
    const bounds = [...ours.ranges, ...theirs.ranges].flatMap(({ from, through, below, exactly }) => [
      from,
      through,
      below,
      exactly,
    ]);
    const versions = bounds.flatMap((bound) =>
      bound
        ? [
            bound,
            `${bound}p1`,
            ...[-1, 1].map((step) => bound.replace(/\d+$/, (last) => `${Math.max(0, Number(last) + step)}`)),
          ]
        : [],
    );
    const affects = ({ ranges }: Advisory, version: string) => ranges.some((range) => holds(range, version));
    return ['0.1.0', '99.0.0', ...versions].filter(
      (version) =>
        affects(ours, version) !== affects(theirs, version) ||
        (version === ours.fixedIn && affects(theirs, version)),
    );
  }

  test("the starter set's servers agree with NVD", async () => {
    const records = JSON.parse(sample('nvd/server-cves-reduced.json').toString()).vulnerabilities;
    for (const cpe of Object.keys(SERVER_ADVISORIES)) {
      expect(PRODUCTS.map(({ cpes }) => cpes[0])).toContain(cpe);
      for (const ours of starterAdvisoriesOf(cpe)) {
        const theirs = (await nvdAdvisoriesOf(db, [cpe])).find(({ id }) => id === ours.id);
        const { cve } = records.find((record: any) => record.cve.id === ours.id);
        const { cvss, vector, severity, cwe } = ours;
        expect(JSON.stringify(cve.metrics)).toContain(`"${vector}","baseScore":${cvss}`);
        // One awaiting analysis has its versions only in its text.
        if (!theirs) expect(cve.descriptions[0].value).toContain(`${ours.ranges[0]!.through} and earlier`);
        else
          expect([theirs, disagreements(ours, theirs)]).toMatchObject([
            { id: ours.id, cvss, vector, severity, cwe },
            [],
          ]);
        if (ours.ranges[0]!.systems) expect(cve.descriptions[0].value).toContain('on Windows');
      }
    }
  });

  test("the starter set's libraries agree with retire.js, and all of it with KEV", async () => {
    const retired = await entriesOf(db, 'retire', Object.keys(LIBRARY_ADVISORIES));
    for (const name of Object.keys(LIBRARY_ADVISORIES)) {
      for (const ours of starterAdvisoriesOf(name)) {
        const theirs = retired.get(name)!.advisories.find(({ id }) => id === ours.id)!;
        expect([ours.id, theirs.severity, disagreements(ours, theirs)]).toEqual([ours.id, ours.severity, []]);
        expect(theirs.cwe).toEqual(expect.arrayContaining(ours.cwe));
      }
    }
    const ids = Object.values({ ...SERVER_ADVISORIES, ...LIBRARY_ADVISORIES }).flatMap(Object.keys);
    expect(STARTER_KEV).toEqual(await entriesOf(db, 'kev', ids));
  });

  test('a feed overrules the starter set, which still knows that a flaw needs Windows', async () => {
    const knowledge = new Knowledge(db);
    const matches = async (software: ReturnType<typeof library>) =>
      (await knowledge.dataOf(software)).advisories.flatMap((one) =>
        matchOf(one, software) ? `${one.id} ${one.source}` : [],
      );
    expect(await matches(softwareOf('PHP', '8.2.7', '(Win64)'))).toEqual(['CVE-2024-4577 NVD']);
    expect(await matches(softwareOf('PHP', '8.2.7', '(Debian)'))).toEqual([]);
    expect(await matches(library('moment', '2.29.3'))).toEqual(['CVE-2022-31129 retire.js']);
  });

  test("with Recog imported, its examples give their product and version as a port's response", async () => {
    const packet = (payload: string) =>
      `${String.fromCharCode(payload.length % 256, payload.length >> 8)}\0\0${payload}`;
    const responses: Record<string, (banner: string) => string> = {
      ssh_banners: (banner) => `SSH-2.0-${banner}\r\n`,
      ftp_banners: (banner) => `220 ${banner}\r\n`,
      smtp_banners: (banner) => `220 ${banner}\r\n`,
      http_servers: (banner) => `HTTP/1.1 200 OK\r\nServer: ${banner}\r\n\r\n`,
      mysql_banners: (banner) => packet(`\n${banner}\0`),
      mysql_error: (banner) => packet(`\xff\x6a\x04${banner}`),
    };
    await feed(
      db,
      ...[...Object.keys(responses), 'http_xpoweredby'].map((name) => sample(`recog/${name}.xml`)),
    );
    const knowledge = new Knowledge(db);
    const wrong: string[] = [];
    let examples = 0;
    for (const [file, responseWith] of Object.entries(responses)) {
      const xml = Readable.from([sample(`recog/${file}.xml`).toString()]);
      for await (const fingerprint of xmlElements(xml, { records: ['fingerprints/fingerprint'] })) {
        for (const example of fingerprint.all('example')) {
          const stated = (name: string) =>
            example.attribute(name) ||
            fingerprint
              .all('param')
              .find((one) => one.attribute('name') === name)
              ?.attribute('value');
          const [product, version, cpe] = ['product', 'version', 'cpe23'].map((name) =>
            stated(`service.${name}`),
          );
          if (!product) continue;
          const banner = Buffer.from(
            example.ownText,
            example.attribute('_encoding') ? 'base64' : 'utf8',
          ).toString('latin1');
          const match = recognise(Buffer.from(responseWith(banner), 'latin1'));
          const service = match?.recognition.service ?? match?.service.name ?? 'unknown';
          const own = {
            product: null,
            version: null,
            banner: null,
            ...match?.recognition,
            service,
            tls: false,
          };
          const found = await withFingerprints(
            { ...own, banner: own.banner?.slice(0, 200) ?? null },
            knowledge,
          );
          // A product of our own list keeps our name for it.
          const ours = productWithCpe(cpe?.split(':').slice(2, 4).join(':') ?? '')?.name;
          const isNamed = found.product === ours || found.product?.endsWith(product);
          if (!isNamed || (version && found.version !== version))
            wrong.push(`${file} ${banner}: ${found.product} ${found.version}, not ${product} ${version}`);
          examples++;
        }
      }
    }
    console.log(`Recog: ${examples - wrong.length} of ${examples} examples`);
    expect(examples).toBeGreaterThan(1000);
    expect(wrong.length / examples, wrong.slice(0, 20).join('\n')).toBeLessThanOrEqual(0.05);
  });
});
