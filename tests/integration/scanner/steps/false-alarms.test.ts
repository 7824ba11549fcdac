import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { scan } from '../../../../src/index.js';
import { requiringToken, SIGNED_IN } from '../../../labs/api.js';
import { type Handler, links, site, typed } from '../../../labs/servers.js';
import { checksIn } from '../../../support/reports.js';

const valueIn = (url: URL) => url.searchParams.get('v') ?? '';

async function probed(handler: Handler) {
  const lab = await site({ '/': links('/item?v=hello'), '/item': handler });
  return scan(lab.origin, { steps: ['vuln_scan'], browser: false });
}

describe.concurrent('what only looks like SQL injection', () => {
  test("a shell's complaint about a quote is none, and the shell is found", async ({ expect }) => {
    const report = await probed((url) => {
      const { stdout, stderr } = spawnSync('sh', ['-c', `echo '${valueIn(url).replaceAll('\0', '')}'`]);
      return typed('text/plain', stderr.length > 0 ? 'Syntax error: Unterminated quoted string' : stdout);
    });
    expect(checksIn(report)).toEqual(['command-injection']);
  });

  test.for<[string, Handler]>([
    [
      'an echo that has lost its punctuation',
      (url) => ({ status: 404, body: `No page ${valueIn(url).replace(/[^\w +]/g, '')}` }),
    ],
    [
      'a mangled echo of names that are short enough',
      (url) =>
        valueIn(url).length > 56
          ? 'The name is too long'
          : `<p>${valueIn(url).includes('"') ? 'Odd' : 'No'} table <a title="${encodeURIComponent(encodeURIComponent(encodeURIComponent(valueIn(url))))}">`,
    ],
    [
      'a filter that refuses one spelling',
      (url) => (valueIn(url).includes('+,') ? { status: 400 } : `Length ${Math.min(valueIn(url).length, 9)}`),
    ],
  ])('%s', async ([, handler], { expect }) => {
    expect((await probed(handler)).findings).toEqual([]);
  });

  test('a pause that is too uneven to measure is not called clean', async ({ expect }) => {
    const report = await probed((url, _request, response) => {
      const seconds = Number(/;sleep ([\d.]+)/.exec(valueIn(url))?.[1] ?? 0);
      setTimeout(() => response.end('Queued.'), seconds && 1000 * seconds + 400);
      return undefined;
    });
    const timed = report.coverage.filter(({ reason }) => reason?.includes('uneven'));
    expect(timed).toMatchObject([{ status: 'partial', checks: ['command-injection'] }]);
    expect(report.scan.status).toBe('partial_success');
  });
});

describe.concurrent("what the scan's own sign-in opens", () => {
  const METRICS = typed('text/plain', '# TYPE requests counter\nrequests 1\n');
  const HEAD = typed('text/plain', 'ref: refs/heads/main\n');

  test.for<[string, Parameters<typeof site>[0], number, number]>([
    ['is exposed if anyone gets it', { '/': 'Hi', '/metrics': METRICS, '/.git/HEAD': HEAD }, 1, 1],
    [
      'is not if it is protected',
      { '/': 'Hi', '/metrics': requiringToken(METRICS), '/.git/HEAD': requiringToken(HEAD) },
      0,
      0,
    ],
    [
      'is, for a stray file, if the gate is for the whole site',
      { '/': requiringToken('Hi'), '/metrics': requiringToken(METRICS), '/.git/HEAD': requiringToken(HEAD) },
      0,
      1,
    ],
  ])('%s', async ([, pages, metrics, files], { expect }) => {
    const { findings } = await scan((await site(pages)).origin, { steps: ['vuln_scan'], headers: SIGNED_IN });
    const at = (path: string) => findings.filter(({ location }) => location.endsWith(path)).length;
    expect([at('/metrics'), at('/.git/HEAD')]).toEqual([metrics, files]);
  });
});

test('a header that is masked with a word names no product', async () => {
  const masks = ['hidden', 'None', 'Not disclosed', 'Express', 'Quill/2.1', 'QuillPress'];
  const { origin } = await site({
    '/': links(...masks.map((_, index) => `/${'abcdef'[index]}`)),
    '*': (url) => ({ headers: { 'x-powered-by': masks['abcdef'.indexOf(url.pathname[1]!)] ?? '' } }),
  });
  const { technologies } = await scan(origin, { steps: ['advanced_recon'] });
  expect(
    technologies
      .map(({ name }) => name)
      .filter((name) => name !== 'Node.js')
      .sort(),
  ).toEqual(['Express', 'Quill', 'QuillPress']);
});

describe.concurrent('a gap is shown on the steps that it touches', () => {
  const steps = [
    'web_crawl',
    'xss_scan',
    'ssl_analysis',
    'mobile_security',
    'cloud_security',
    'advanced_recon',
  ];
  const statesOf = async (origin: string, options = {}) => {
    const report = await scan(origin, { steps, browser: false, ...options });
    return Object.fromEntries(report.scan.steps.map(({ id, status }) => [id, status]));
  };

  test('a missed page is none for steps that work on whole sites', async ({ expect }) => {
    const lab = await site({ '/': links('/a'), '/a': (_url, request) => void request.socket.destroy() });
    expect(await statesOf(lab.origin)).toMatchObject({
      web_crawl: 'partial',
      xss_scan: 'partial',
      mobile_security: 'skipped',
      cloud_security: 'completed',
      advanced_recon: 'completed',
    });
  });

  test('a missed site is one for them too', async ({ expect }) => {
    const lab = await site({});
    lab.stop();
    expect(await statesOf(lab.origin)).toMatchObject({ mobile_security: 'failed', cloud_security: 'failed' });
  });

  test('a time limit does not fail the TLS step of a plain HTTP site', async ({ expect }) => {
    const lab = await site({ '/': () => undefined });
    expect(await statesOf(lab.origin, { max_time: 1, timeout: 600 })).toMatchObject({
      web_crawl: 'partial',
      xss_scan: 'failed',
      ssl_analysis: 'skipped',
    });
  });
});
