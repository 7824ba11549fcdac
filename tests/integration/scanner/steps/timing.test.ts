import { expect, test } from 'vitest';
import { HARDENED, type Handler, links, site } from '../../../labs/servers.js';
import { engagement } from '../../../support/engagement.js';
import { findingsOf } from '../../../support/reports.js';

const FLAWED = ['/ping', '/trace', '/dig', '/whois'];
const SOUND = ['/news', '/help', '/shop', '/team'];

/** @param hasOneWorker Every request then waits for the pauses of those before it. */
async function scanned(flawed: string[], hasOneWorker: boolean) {
  const pauses = { now: 0, most: 0 };
  let line = Promise.resolve();
  const handler: Handler = (url, _request, response) => {
    const asked = flawed.includes(url.pathname)
      ? /;sleep ([\d.]+)/.exec(url.searchParams.get('host') ?? '')
      : null;
    const work = async () => {
      if (asked) {
        pauses.most = Math.max(pauses.most, ++pauses.now);
        await new Promise((resolve) => setTimeout(resolve, 1000 * Number(asked[1]) + 2));
        pauses.now--;
      }
      response.writeHead(200, HARDENED).end('Queued.');
    };
    line = hasOneWorker ? line.then(work) : work();
    return undefined;
  };
  const paths = [...flawed, ...SOUND];
  const lab = await site({
    '/': links(...paths.map((path) => `${path}?host=a`)),
    ...Object.fromEntries(paths.map((path) => [path, handler])),
  });
  const report = await (await engagement()).scan(lab.origin, ['vuln_scan']);
  const found = findingsOf(report, 'command-injection').map(({ location }) => new URL(location).pathname);
  return { found: found.sort(), pauses, status: report.scan.status };
}

test('inputs are tried for a pause side by side, but no more than three', async () => {
  const { found, pauses } = await scanned(FLAWED, false);
  expect(found).toEqual(FLAWED.toSorted());
  expect(pauses.most).toBeGreaterThan(1);
  expect(pauses.most).toBeLessThanOrEqual(3);
});

test("on a server with one worker, one input's pause is not taken for another's", async () => {
  const flawed = FLAWED.slice(0, 2);
  expect(await scanned(flawed, true)).toMatchObject({ found: flawed, status: 'completed' });
});
