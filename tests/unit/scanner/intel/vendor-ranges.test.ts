import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeRange, matchOf } from '../../../../src/core/scanner/intel/advisory.js';
import { PRODUCTS, productWithCpe } from '../../../../src/core/scanner/intel/products.js';
import { readFeed } from '../../../../src/core/scanner/intel/read/index.js';
import { softwareOf } from '../../../../src/core/scanner/intel/software.js';
import { filesOf, nvdPage, nvdRecord, vendorRecord } from '../../../labs/feeds.js';

const WANTED = new Set(PRODUCTS.flatMap(({ cpes }) => cpes));
const ID = 'CVE-2099-0001';

async function advisoriesIn(file: Buffer | object): Promise<Map<string, any>> {
  return ((await readFeed(filesOf(file)[0]!.bytes, WANTED)) as any).records[0].advisories;
}

const affected = (version: string, rest = {}) => ({ version, status: 'affected', ...rest });
const unaffected = (version: string, rest = {}) => ({ version, status: 'unaffected', ...rest });
const fix = (at: string) => ({ at, status: 'unaffected' });

test('a record that NIST has not analysed gives the range of its vendor', async () => {
  const advisories = await advisoriesIn(readFileSync('tests/fixtures/feeds/nvd-vendor-ranges.json'));
  expect([...advisories.keys()]).toEqual(['f5:nginx']);
  const at = (version: string) =>
    matchOf(advisories.get('f5:nginx'), softwareOf('nginx', version, ''))?.fixedIn;
  expect(['0.3.49', '0.3.50', '1.30.0', '1.30.1'].map(at)).toEqual([
    undefined,
    '1.30.1',
    '1.30.1',
    undefined,
  ]);
});

test.for<[object, string | undefined]>([
  [{ vendor: 'Apache Software Foundation', product: 'Apache HTTP Server' }, 'apache:http_server'],
  [{ vendor: 'Oracle Corporation', product: 'MySQL Server' }, 'oracle:mysql'],
  [{ vendor: 'MongoDB Inc.', product: 'MongoDB Server' }, 'mongodb:mongodb'],
  [{ vendor: 'Python Software Foundation', product: 'CPython' }, 'python:python'],
  [{ vendor: 'Joomla! Project', product: 'Joomla! CMS' }, 'joomla:joomla\\!'],
  [{ vendor: 'Drupal', product: 'Drupal core' }, 'drupal:drupal'],
  [{ vendor: 'aio-libs', product: 'aiohttp' }, 'aiohttp:aiohttp'],
  [{ vendor: 'n/a', product: 'Webmin' }, 'webmin:webmin'],
  [{ packageName: 'OpenSSH' }, 'openbsd:openssh'],
  [{ vendor: 'x', product: 'y', cpes: ['cpe:2.3:a:redislabs:redis:*:*:*:*:*:*:*:*'] }, 'redis:redis'],
  [{ vendor: 'Oracle Corporation', product: 'HTTP Server' }, undefined],
  [{ vendor: 'n/a', product: 'HTTP Server' }, undefined],
  [{ vendor: 'F5', product: 'NGINX Plus' }, undefined],
  [{ vendor: 'home-assistant', product: 'core' }, undefined],
  [{ vendor: 'a-fork', product: 'redis' }, undefined],
  [{ vendor: 'Red Hat', product: 'Red Hat Enterprise Linux 9', packageName: 'openssh' }, undefined],
  [{ vendor: 'x', product: 'y', cpes: ['cpe:2.3:a:x:y:*', 'cpe:2.3:a:wordpress:wordpress:*'] }, undefined],
])('%j is %s', async ([naming, cpe]) => {
  const advisories = await advisoriesIn(
    nvdPage([vendorRecord(ID, { ...naming, versions: [affected('1.2.3')] })]),
  );
  expect([...advisories.keys()]).toEqual(cpe ? [cpe] : []);
});

// biome-ignore format: a table
test.for<[string, object[], string, string, object?]>([
  ['operators', [affected('>= 9.0, < 9.2.10'), affected('= 7.0.1')], '9.0.0 9.2.9 7.0.1', '8.9.9 9.2.10 7.0.2'],
  ['words', [affected('5.6.37 and earlier  5.7.19 and prior')], '5.5.0 5.6.37 5.7.19', '5.6.38 5.7.20'],
  ['a dash', [affected('4.0.0-4.2.7'), affected('9.0.0.M1 to 9.0.0.M11')], '4.1.0 4.2.7 9.0.0.M4', '4.2.8 9.0.0'],
  ['a pre-release', [affected('11.0.0-M5')], '11.0.0.M5', '11.0.0.M6 11.0.0'],
  ['names of packages', [affected('redis: < 3.6.8'), affected('other: < 7.2.2')], '3.6.7', '3.6.8 7.0.0'],
  ['a branch as the start', [affected('8.1.*', { lessThan: '8.1.28' })], '8.1.0 8.1.27', '8.0.9 8.1.28'],
  ['a branch as the end', [affected('2.2', { lessThanOrEqual: '2.4.*' })], '2.2.0 2.4.99', '2.1.0 2.5.0'],
  ['the end as the start', [affected('2.5.1', { lessThan: '2.5.1' })], '1.0.0 2.5.0', '2.5.1'],
  ['an end in a pre-release', [affected('4.4', { lessThan: '4.4.0-rc7' })], '4.4.0-rc6', '4.4.0 4.2.0'],
  ['open starts on two branches', [affected('*', { lessThanOrEqual: '8.0.35' }), affected('0', { lessThanOrEqual: '8.2.0' })], '5.7.0 8.0.35 8.1.0 8.2.0', '8.0.36 8.2.1'],
  ['a fix on each branch', [affected('1.5.13', { lessThan: '*', changes: [fix('1.27.1'), fix('1.26.2')] })], '1.5.13 1.26.1 1.27.0', '1.5.12 1.26.2 1.26.3 1.27.1'],
  ['relapses', [affected('2.0-beta9', { lessThan: 'core*', changes: [fix('2.3.1'), { at: '2.4', status: 'affected' }, fix('2.15.0')] })], '2.0.0 2.3.0 2.14.1', '1.2.0 2.3.2 2.15.0'],
  ['only the fixed versions', [unaffected('2.424', { lessThan: '*' }), unaffected('2.414.2', { lessThan: '2.414.*' })], '1.0.0 2.414.1 2.423.0', '2.414.2 2.414.3 2.424.0', { defaultStatus: 'affected' }],
  ['one fixed version', [unaffected('3.1.4')], '3.1.3', '3.1.4 3.1.5', { defaultStatus: 'affected' }],
  ['a default that is not meant', [affected('8.2.x', { lessThan: '8.2.3' })], '8.2.2', '7.4.0 8.2.3 9.0.0', { defaultStatus: 'affected' }],
  ['an exception', [affected('1.0', { lessThan: '3.0' }), unaffected('1.9.5', { lessThan: '1.9.*' })], '1.9.4 1.10.0', '1.9.5 3.0.0'],
  ['commits', [affected('0', { lessThan: '1234567', versionType: 'git' }), affected('0', { lessThan: '4f3e12ab90' })], '', '1.0.0'],
  ['words that are not understood', [affected('all but 1.2.3'), affected('Fixed in 2.0.0')], '', '1.0.0 1.2.3 2.0.0'],
  ['no versions', [], '', '1.0.0', { defaultStatus: 'affected' }],
])('versions given by %s', async ([, versions, flawed, sound, rest]) => {
  const entry = { vendor: 'redis', product: 'redis', versions, ...rest };
  const advisory = (await advisoriesIn(nvdPage([vendorRecord(ID, entry)]))).get('redis:redis');
  const matching = `${flawed} ${sound}`.split(' ').filter((one) => matchOf(advisory, softwareOf('Redis', one, '')));
  expect(matching.join(' ')).toBe(flawed);
});

test('a flaw on Windows alone is left out for another system', async () => {
  const entry = {
    vendor: 'PHP Group',
    product: 'PHP',
    platforms: ['Windows'],
    versions: [affected('8.1.1')],
  };
  const advisory = (await advisoriesIn(nvdPage([vendorRecord(ID, entry)]))).get('php:php');
  const matches = (banner: string) => Boolean(matchOf(advisory, softwareOf('PHP', '8.1.1', banner)));
  expect(['(Win64)', '(Debian)'].map(matches)).toEqual([true, false]);
});

test("NIST's analysis comes first, then the assigner, then whoever added to the record", async () => {
  const nginx = (version: string) => ({ vendor: 'F5', product: 'NGINX', versions: [affected(version)] });
  const rangesOf = async (record: object) =>
    [...(await advisoriesIn(nvdPage([record])))].map(
      ([cpe, { ranges }]) => `${productWithCpe(cpe)!.name} ${ranges.map(describeRange)}`,
    );
  const enriched = (own: object) => {
    const record = vendorRecord(ID, own);
    return { ...record, affected: [{ source: 'another', affectedData: [nginx('3.0')] }, ...record.affected] };
  };
  const analysed = (cpe: string) => ({ ...enriched(nginx('2.0')), ...nvdRecord(ID, cpe, {}) });

  expect(await rangesOf(analysed('f5:nginx_open_source:1.0'))).toEqual(['nginx version 1.0']);
  expect(await rangesOf(analysed('f5:nginx_plus:1.0'))).toEqual(['nginx version 2.0']);
  expect(await rangesOf(enriched({ vendor: 'n/a', product: 'n/a' }))).toEqual(['nginx version 3.0']);
  expect(await rangesOf(enriched({ vendor: 'Someone', product: 'A module for nginx' }))).toEqual([]);
  expect(await rangesOf({ ...enriched(nginx('2.0')), vulnStatus: 'Rejected' })).toEqual([]);
});
