import type { Answer } from 'dns-packet';
import { beforeAll, describe, expect, test } from 'vitest';
import { bucketsNamedIn } from '../../../../src/core/scanner/steps/cloud/buckets.js';
import { orchestrators, STORAGE_REPLIES, STORED, storage } from '../../../labs/cloud.js';
import { nsd, scriptedDns, zone } from '../../../labs/name-servers.js';
import { type MockResponse, site } from '../../../labs/servers.js';
import { engagement } from '../../../support/engagement.js';
import { lacks } from '../../../support/programs.js';
import { checksIn, gapsIn } from '../../../support/reports.js';

const STEPS = ['cloud_security'];

let lab: Awaited<ReturnType<typeof engagement>>;
beforeAll(async () => {
  lab = await engagement();
});

/** Every name is this machine, unless it is listed as gone. */
async function resolverWith(aliases: Record<string, string> = {}, gone: string[] = []): Promise<string> {
  const { resolver } = await scriptedDns((name, type) => {
    if (gone.includes(name)) return 'NXDOMAIN';
    const alias = aliases[name];
    const chain: Answer[] = alias ? [{ type: 'CNAME', name, data: alias }] : [];
    return type === 'A' ? [...chain, { type, name: alias ?? name, data: '127.0.0.1' }] : chain;
  });
  return resolver;
}

describe('buckets', () => {
  test.for([
    ['<img src="https://acme-files.s3.amazonaws.com/a.png">', 'https://acme-files.s3.amazonaws.com/'],
    ['url(//s3-eu-west-1.amazonaws.com/acme.files/a.png)', 'https://acme.files.s3-eu-west-1.amazonaws.com/'],
    ['"https:\\/\\/s3.us-east-2.amazonaws.com\\/acme\\/a"', 'https://acme.s3.us-east-2.amazonaws.com/'],
    ['http://acme.s3-website-us-east-1.amazonaws.com', 'http://acme.s3-us-east-1.amazonaws.com/'],
    ["img-src 'self' acme.storage.googleapis.com;", 'https://acme.storage.googleapis.com/'],
    [
      'https://firebasestorage.googleapis.com/v0/b/acme.appspot.com/o',
      'https://acme.appspot.com.storage.googleapis.com/',
    ],
    ['gs://acme/backups', 'https://acme.storage.googleapis.com/'],
    ['https://acme.blob.core.windows.net/media/a.png?sig=1', 'https://acme.blob.core.windows.net/media'],
    ['https://acme.fra1.cdn.digitaloceanspaces.com/a', 'https://acme.fra1.digitaloceanspaces.com/'],
    ['xmlns="http://s3.amazonaws.com/doc/2006-03-01/"', undefined],
    ['https://acme.s3.amazonaws.com.example.org/', undefined],
    ['https://fonts.googleapis.com/css https://sqs.us-east-1.amazonaws.com/123/queue', undefined],
    ['*.s3.amazonaws.com {name}-logs.s3.amazonaws.com https://s3.amazonaws.com/acme-{name}', undefined],
  ])('%s names %s', ([text, url]) => {
    expect(bucketsNamedIn(text!).map((bucket) => bucket.url)).toEqual(url ? [url] : []);
  });

  test('only those in scope are asked, nothing of theirs is kept, and fixes are seen', async () => {
    const states: Parameters<typeof storage>[0] = {
      open: 'listable',
      acct: 'container',
      shut: 'denied',
      moved: 'elsewhere',
      theirs: 'listable',
    };
    const { port, requests } = await storage(states);
    const s3 = (name: string) => `http://${name}.s3.amazonaws.com:${port}`;
    const azure = (name: string) => `http://${name}.blob.core.windows.net:${port}`;
    const scope = [...['open', 'shut', 'moved', 'lapsed'].map(s3), azure('acct'), azure('closed')];
    let named = [...scope.slice(0, 4), s3('theirs'), `${azure('acct')}/media`, `${azure('closed')}/media`];
    const page = (): MockResponse => ({
      headers: { 'content-security-policy': `img-src ${named.join(' ')}` },
      body: 'Hello',
    });
    const shop = await site({ '/': page });
    const resolver = await resolverWith({}, ['closed.blob.core.windows.net']);
    const report = await lab.scan(shop.origin, STEPS, {
      resolver,
      scope,
      browser: false,
      headers: ['X-Key: canary-token'],
    });

    expect(gapsIn(report)).toEqual([]);
    expect(Object.fromEntries(report.buckets.map(({ name, access }) => [name, access]))).toEqual({
      open: 'listable',
      'acct/media': 'listable',
      shut: 'unlisted',
      lapsed: 'missing',
      'closed/media': 'missing',
      moved: 'not_tested',
      theirs: 'not_tested',
    });
    expect(report.findings.map(({ check }) => check).sort()).toEqual([
      'cloud-bucket-listable',
      'cloud-bucket-listable',
      'cloud-name-unclaimed',
      'cloud-name-unclaimed',
    ]);
    expect(report.refused).toContainEqual(expect.objectContaining({ allow_with: `--scope ${s3('theirs')}` }));
    expect(JSON.stringify(report.coverage)).toContain(
      `--scope http://moved.s3.eu-west-1.amazonaws.com:${port}`,
    );
    expect(requests.filter(({ headers }) => headers.host?.startsWith('theirs') || headers['x-key'])).toEqual(
      [],
    );
    expect(JSON.stringify(report)).not.toContain(STORED);

    const verdicts = async () =>
      (await lab.retest(report.findings)).map(({ retest }) => retest?.verdict).sort();
    expect(await verdicts()).toEqual(Array(4).fill('still_there'));
    Object.assign(states, { open: 'denied', acct: 'page' });
    named = [];
    expect(await verdicts()).toEqual(['cannot_tell', 'fixed', 'fixed', 'fixed']);
  });

  test('a target that is itself a bucket is listed, and a site in front of one is not', async () => {
    const own = await site({ '/media/': STORAGE_REPLIES.listable, '*': STORAGE_REPLIES.denied });
    const front = await site({ '/': { headers: { server: 'AmazonS3' }, body: '<p>&lt;ListBucketResult' } });
    const report = await lab.scan([`${own.origin}/media/`, front.origin], STEPS, { browser: false });
    expect(report.findings).toMatchObject([
      { check: 'cloud-bucket-listable', location: `${own.origin}/media/` },
    ]);
    expect(report.technologies).toMatchObject([{ place: front.origin, name: 'Amazon S3' }]);
  });
});

test('a name is unclaimed only where its provider says so, and is fixed by deleting it', async () => {
  const { port } = await site({ '*': { status: 404, body: "<p>There isn't a GitHub Pages site here.</p>" } });
  const gone: string[] = [];
  const resolver = await resolverWith({ 'docs.shop.test': 'shop.github.io' }, gone);
  const targets = ['docs', 'quotes'].map((label) => `http://${label}.shop.test:${port}`);
  const { findings } = await lab.scan(targets, STEPS, { resolver, browser: false });
  expect(findings).toMatchObject([
    { check: 'cloud-name-unclaimed', location: targets[0], confidence: 'likely' },
  ]);
  expect(await lab.verdicts(findings)).toEqual(['still_there']);
  gone.push('docs.shop.test');
  expect(await lab.verdicts(findings)).toEqual(['fixed']);
});

test.skipIf(lacks('nsd'))('a dangling cloud name is one finding, whichever steps run', async () => {
  const resolver = await nsd({
    'shop.test': zone('shop.test', 'old CNAME shop.azurewebsites.net.\ndocs.old CNAME shop.github.io.'),
    'azurewebsites.net': zone('azurewebsites.net', ''),
    'github.io': zone('github.io', '* A 127.0.0.1'),
  });
  const options = { resolver, offline: true, browser: false };
  const alone = await lab.scan('http://old.shop.test', STEPS, options);
  expect(alone.findings).toMatchObject([{ check: 'dangling-cname', step: 'cloud_security' }]);
  const both = await lab.scan('http://old.shop.test', [...STEPS, 'subdomain_scan'], options);
  expect(both.findings.map(({ id }) => id)).toEqual([alone.findings[0]!.id]);
  expect(both.refused).toContainEqual(
    expect.objectContaining({ allow_with: '--scope http://docs.old.shop.test' }),
  );
});

test('open Docker, Kubernetes, kubelet and etcd APIs are found once each, and closed ones are not', async () => {
  const state = { isOpen: true };
  const apis = Object.values(await orchestrators(state));
  const echo = await site({ '*': ({ pathname }) => `<p>No page ${pathname} here` });
  const targets = [...apis, echo].map(({ endpoint }) => endpoint);
  const report = await lab.scan(targets, STEPS, { browser: false });
  expect(report.findings).toHaveLength(4);
  expect(checksIn(report)).toEqual([
    'etcd-no-authentication',
    'exposed-docker-api',
    'kubelet-api-open',
    'kubernetes-api-open',
  ]);
  expect(JSON.stringify(report)).not.toContain(STORED);
  expect(echo.paths().join()).not.toMatch(/kv\/range|\/pods|secrets\?/);

  const twice = await lab.scan(targets[0]!, [...STEPS, 'vuln_scan'], { browser: false });
  expect(twice.findings).toMatchObject([{ check: 'exposed-docker-api', change: 'unchanged' }]);

  expect(await lab.verdicts(report.findings)).toEqual(Array(4).fill('still_there'));
  state.isOpen = false;
  expect(await lab.verdicts(report.findings)).toEqual(Array(4).fill('fixed'));
  expect((await lab.scan(targets, STEPS, { browser: false })).findings).toEqual([]);
});
