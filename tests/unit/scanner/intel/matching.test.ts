import { expect, test } from 'vitest';
import { matchOf } from '../../../../src/core/scanner/intel/advisory.js';
import { endOfLifeOf } from '../../../../src/core/scanner/intel/end-of-life.js';
import { productWithCpe } from '../../../../src/core/scanner/intel/products.js';
import { readFeed } from '../../../../src/core/scanner/intel/read/index.js';
import {
  hasWholeVersion,
  softwareInHeader,
  softwareOf,
} from '../../../../src/core/scanner/intel/software.js';
import { compareVersions, parseVersion } from '../../../../src/core/scanner/intel/versions.js';
import { libraryAt } from '../../../../src/core/scanner/technologies/library-urls.js';
import { filesOf, nvdPage, nvdRecord } from '../../../labs/feeds.js';

test.for([
  '1.9 1.10 1.10.1 2',
  '1.0.2 1.0.2a 1.0.2k-fips 1.0.2z 1.0.2za 1.1.0',
  '9.3 9.3p1 9.3p2 9.3p10 9.4',
  '9.0.0.M1 9.0.0.M10 9.0.0.RC1 9.0.0 9.0.1',
  '3.0.0-alpha.0 3.0.0-beta1 3.0.0-beta.2 3.0.0-rc.1 3.0.0-rc.1.1 3.0.0',
  '1.8.3 1.9.0b1 1.9.0 1.9.0b',
  '9.4.9.v20180320 9.4.57.v20241219 9.4.57.v20250101',
])('versions are ordered: %s', (line) => {
  const versions = line.split(' ');
  const order = (a: string, b: string) => compareVersions(parseVersion(a)!, parseVersion(b)!);
  expect(versions.toReversed().sort(order)).toEqual(versions);
});

test.for([
  [
    'Apache/2.4.6 (CentOS) OpenSSL/1.0.2k-fips PHP/5.4.16',
    'Apache httpd 2.4.6 CentOS, OpenSSL 1.0.2k CentOS, PHP 5.4.16 CentOS',
  ],
  ['PHP/7.4.3-4ubuntu2.19', 'PHP 7.4.3 Ubuntu'],
  ['Microsoft-IIS/10.0', 'Microsoft IIS 10.0 Microsoft'],
  ['Apache-Coyote/1.1', ''],
  ['Apache/2.4 (Debian)', ''],
])('%s has the whole versions "%s"', ([header, expected]) => {
  const whole = softwareInHeader(header!).filter(hasWholeVersion);
  expect(
    whole.map(({ name, version, distribution }) => `${name} ${version} ${distribution}`).join(', '),
  ).toBe(expected);
});

test("a host's name is not taken for a distribution", () => {
  expect(softwareOf('Exim', '4.96', '220 mail.debian.example ESMTP Exim 4.96').distribution).toBeUndefined();
});

test.for([
  ['https://code.jquery.com/jquery-1.12.4.min.js', 'jquery 1.12.4'],
  ['https://code.jquery.com/ui/1.12.1/jquery-ui.js', 'jquery-ui 1.12.1'],
  ['https://cdnjs.cloudflare.com/ajax/libs/lodash.js/4.17.4/lodash.min.js', 'lodash 4.17.4'],
  ['https://cdn.jsdelivr.net/npm/bootstrap@4.0.0/dist/js/bootstrap.js', 'bootstrap 4.0.0'],
  ['https://cdn.jsdelivr.net/npm/bootstrap@4.0.0/dist/css/bootstrap.css', undefined],
  ['https://unpkg.com/vue@3', undefined],
  ['https://static.example.com/moment/1.0.0/app.js', undefined],
])('%s is %s', ([url, expected]) => {
  const found = libraryAt(new URL(url!));
  expect(found && `${found.name} ${found.version}`).toBe(expected);
});

test('a version ends with its own cycle, and one between or above the cycles does not', () => {
  const cycles = [
    { name: '1.20', ends: '2030-01-01' },
    { name: '1.2', ends: true },
    { name: '1.10', ends: '2020-01-01' },
  ];
  const at = (version: string) => endOfLifeOf(version, cycles, '2025-01-01');
  expect(at('1.10.3')).toEqual({ cycle: '1.10', since: '2020-01-01', successor: '1.20' });
  expect(at('0.9.1')).toMatchObject({ cycle: null });
  expect(['1.20.1', '1.21.0', '1.15.0', '1'].map(at)).toEqual(Array(4).fill(undefined));
});

test.for<[string, string, object, string, string]>([
  ['no versions at all', 'f5:nginx:*', {}, '', '1.0.0'],
  [
    'an excluded start',
    'f5:nginx:*',
    { versionStartExcluding: '1.2.0', versionEndIncluding: '1.10.0' },
    '1.2.1 1.10.0',
    '1.2.0 1.10.1',
  ],
  ['one pre-release', 'apache:tomcat:9.0.0:milestone3', {}, '9.0.0.M3', '9.0.0.M4 9.0.0'],
  ['one release with any update', 'openbsd:openssh:7.2:*', {}, '7.2 7.2p2', '7.2.1 7.3'],
  [
    'letters',
    'openssl:openssl:*',
    { versionStartIncluding: '1.0.2', versionEndExcluding: '1.0.2zd' },
    '1.0.2k',
    '1.0.2zd 1.0.1u',
  ],
  ['an edition', 'jenkins:jenkins:*:*:*:*:-', { versionEndExcluding: '2.442' }, '2.441', '2.426.3'],
])('a CPE with %s', async ([, cpe, bounds, affected, sound]) => {
  const name = cpe.split(':', 2).join(':');
  const page: any = await readFeed(
    filesOf(nvdPage([nvdRecord('CVE-2099-0001', cpe, bounds)]))[0]!.bytes,
    new Set([name]),
  );
  const advisory = page.records[0].advisories.get(name);
  const matching = `${affected} ${sound}`
    .split(' ')
    .filter((version) => advisory && matchOf(advisory, softwareOf(productWithCpe(name)!.name, version, '')));
  expect(matching.join(' ')).toBe(affected);
});
