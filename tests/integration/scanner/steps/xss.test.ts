import { beforeAll, describe, expect, test } from 'vitest';
import { type Report, scan } from '../../../../src/index.js';
import { type DomFlaws, domFlaws } from '../../../labs/dom-flaws.js';
import { type Handler, links, site, typed } from '../../../labs/servers.js';
import { Cli } from '../../../support/cli.js';
import { lacks, programPath } from '../../../support/programs.js';
import { findingsOf, gapsIn } from '../../../support/reports.js';

const pathsOf = (report: Report) =>
  findingsOf(report, 'reflected-xss')
    .flatMap(({ places }) => places.map((place) => new URL(place).pathname))
    .sort();

test('error pages of one route are each tested, whatever their status', async () => {
  const paths = [400, 401, 403, 404].map((status) => `/error/${status}`);
  const lab = await site({
    '/': links(...paths.map((path) => `${path}?text=a`)),
    '*': ({ pathname, searchParams }) => ({
      status: Number(pathname.split('/')[2]) || 404,
      body: `<p>${pathname === paths[0] ? 'No.' : searchParams.get('text')}</p>`,
    }),
  });
  expect(pathsOf(await scan(lab.origin, { steps: ['xss_scan'] }))).toEqual(paths.slice(1));
});

test('a JSONP callback that no link names is found, unless it must be a name', async () => {
  const jsonp =
    (allowed: RegExp): Handler =>
    ({ searchParams }) => {
      const callback = searchParams.get('callback') ?? '';
      return allowed.test(callback)
        ? typed('text/javascript', `${callback}([])`)
        : typed('application/json', '[]');
    };
  const lab = await site({
    '/': links('/open', '/strict'),
    '/open': jsonp(/./),
    '/strict': jsonp(/^[\w.]+$/),
  });
  expect(pathsOf(await scan(lab.origin, { steps: ['xss_scan'] }))).toEqual(['/open']);
});

describe.skipIf(lacks('chromium'))('flaws of scripts', () => {
  const cli = new Cli();
  const env = { PARAPET_CHROMIUM: programPath('chromium') ?? '' };
  let lab: DomFlaws;
  let report: Report;
  beforeAll(async () => {
    lab = await domFlaws();
    const flags = ['--steps', 'xss_scan', '--submit', '/notes*', '-f', 'json'];
    report = JSON.parse((await cli.run(['scan', lab.origin, ...flags], { env })).stdout);
  }, 300_000);

  test('each is found, and no twin raises an alarm', () => {
    const found = report.findings.map(
      ({ location, check, parameter, severity }) =>
        `${new URL(location).pathname} ${check} ${parameter} ${severity}`,
    );
    expect(found.sort()).toEqual(lab.flaws.toSorted());
    expect([gapsIn(report), report.refused.map(({ place }) => place)]).toEqual([
      [],
      ['https://pay.example/'],
    ]);
  });

  test('the evidence shows the message and its origin', () => {
    const { evidence } = report.findings.find(({ parameter }) => parameter === 'postMessage')!;
    expect(evidence.exchanges[0]!.response).toMatch(
      /"type":"paid".*"note":"<parapet.* from https:\/\/pay\.example\.parapet\.invalid/,
    );
  });

  test('a retest sees them while they are there, and proves their fix', { timeout: 300_000 }, async () => {
    const verdictsOf = async (paths: string[]) => {
      const ids = report.findings
        .filter(({ location }) => paths.includes(new URL(location).pathname))
        .map(({ id }) => id);
      const results: any[] = JSON.parse((await cli.run(['retest', ...ids, '-f', 'json'], { env })).stdout);
      return results.map(({ verdict, retest }) => (verdict === 'cannot_tell' ? retest.reason : verdict));
    };
    const paths = ['/stored', '/message', '/urls', '/echo', '/notes'];
    expect(await verdictsOf(paths)).toEqual(Array(9).fill('still_there'));
    lab.isFixed = true;
    expect(await verdictsOf(paths)).toEqual(Array(9).fill('fixed'));
  });
});
