import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { type ScanOptions, scan } from '../../../../src/index.js';
import { fileOf, json } from '../../../labs/api.js';
import { type Handler, links, type MockResponse, site, wordPaths } from '../../../labs/servers.js';
import { Cli } from '../../../support/cli.js';
import { findingsOf } from '../../../support/reports.js';

const steps = ['api_endpoint_discovery'];
const UUID = '7b1e4c2a-90d3-4f6b-8a57-3c2d1e0f9a84';
const RECORD = json({ id: 5, text: 'A record' });

const reads = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, { get: {} }]));

async function call(
  pages: Record<string, MockResponse | Handler>,
  paths: object,
  options: Omit<ScanOptions, 'targets'> = {},
) {
  const api = await site(pages);
  const report = await scan(api.origin, {
    steps,
    openapi: [fileOf({ openapi: '3.0.3', paths })],
    ...options,
  });
  const answered = report.urls.flatMap(({ url, status }) =>
    status === 200 ? url.slice(api.origin.length) : [],
  );
  return { api, report, answered };
}

describe.concurrent('real values', () => {
  test('come from lists, whatever their envelope, their language and the order of the description', async () => {
    const pages = {
      '/shops': json({ data: { items: [{ slug: 'empty' }, { slug: 'north' }] }, total: 2 }),
      '/shops/empty/orders': json([]),
      '/shops/north/orders': json([{ id: UUID, customer: { id: 88 } }]),
      [`/shops/north/orders/${UUID}`]: RECORD,
      '/customers/88': RECORD,
      '/kunden': json([{ ort: 'Bad Ems', kennung: 'K-17' }]),
      '/kunden/K-17': RECORD,
      '/projects/search': json([{ name: 'walls', owner: { login: 'ann' } }]),
      '/projects/ann/walls': RECORD,
    };
    const paths = reads(
      ...['/customers/{customerId}', '/shops/{shop}/orders/{orderId}', '/shops/{shop}/orders', '/shops'],
      ...['/kunden/{nr}', '/kunden', '/projects/{owner}/{project}', '/projects/search'],
    );
    const { answered } = await call(pages, paths);
    expect(answered.sort()).toEqual(
      Object.keys(pages)
        .filter((path) => !path.includes('empty'))
        .sort(),
    );
  });

  test("come from OpenAPI links, the user's settings and the crawl", async () => {
    const found =
      (name: string, value: string): Handler =>
      (url) =>
        url.searchParams.get(name) === value ? RECORD : json({}, 400);
    const needing = (name: string) => ({
      operationId: name,
      parameters: [{ name, in: 'query', required: true }],
    });
    const link = { operationId: 'about', parameters: { about: 'x-{$response.body#/deep/0/thing}' } };
    const { answered } = await call(
      {
        '/': links('/shop/tickets/T-904'),
        '/shop/tickets/T-904': 'A ticket',
        '/v1/tickets/T-904': RECORD,
        '/v1/start': json({ deep: [{ thing: 'zz' }] }),
        '/v1/lookup': found('about', 'x-zz'),
        '/v1/weather': found('city', 'Oslo'),
        '/v1/vaults/41': RECORD,
      },
      {
        ...reads('/v1/tickets/{id}', '/v1/vaults/{id}'),
        '/v1/lookup': { get: needing('about') },
        '/v1/weather': { get: needing('city') },
        '/v1/start': { get: { responses: { 200: { links: { link } } } } },
      },
      { api_values: { city: 'Oslo', 'vaults.id': '41' } },
    );
    expect(answered).toEqual(
      expect.arrayContaining([
        '/v1/tickets/T-904',
        '/v1/lookup?about=x-zz',
        '/v1/weather?city=Oslo',
        '/v1/vaults/41',
      ]),
    );
  });

  test('reach a flaw behind a real id, while an operation that never succeeds costs little and shows as not tested', async () => {
    const reflecting: Handler = (url) => `<html><body>${url.searchParams.get('note')}</body></html>`;
    const { api, report } = await call(
      { '/orders': json([{ id: 7301 }]), '/orders/7301/receipt': reflecting },
      {
        ...reads('/orders', '/hooks/{id}', '/hooks/{id}/deliveries'),
        '/orders/{id}/receipt': {
          get: { operationId: 'getReceipt', parameters: [{ name: 'note', in: 'query' }] },
        },
      },
      { steps: ['xss_scan', 'vuln_scan'], browser: false },
    );
    expect(findingsOf(report, 'reflected-xss')).toMatchObject([{ parameter: 'note' }]);
    expect(api.paths().filter((path) => path.startsWith('/hooks'))).toHaveLength(2);
    expect(report.coverage.filter(({ place }) => place.includes('/hooks/'))).toMatchObject(
      Array(2).fill({ status: 'skipped', reason: expect.stringMatching(/^Not tested.*--api-value/) }),
    );
  });

  test('do not hold up a crawl that has a time limit', async () => {
    const paths = wordPaths(2000);
    const api = await site({
      '/orders/1': json({}, 404),
      '*': ({ pathname }) => links(paths[paths.indexOf(pathname) + 1] ?? '/'),
    });
    api.delayMs = 20;
    const openapi = [fileOf({ openapi: '3.0.3', paths: reads('/orders/{id}') })];
    const report = await scan(api.origin, { steps, openapi, max_time: 3, depth: 2000, browser: false });
    expect(report.scan.reason).toMatch(/--max-time/);
  });

  test('an allowed POST makes the record that the others take, and no older one is deleted or given samples', async () => {
    const written: string[] = [];
    const answering =
      (read: MockResponse, write: MockResponse): Handler =>
      (url, request, response) => {
        void text(request).then((body) => {
          const {
            status,
            headers,
            body: sent,
          } = (request.method === 'GET' ? read : write) as Exclude<MockResponse, string>;
          if (request.method !== 'GET') written.push(`${request.method} ${url.pathname} ${body}`);
          response.writeHead(status ?? 200, headers).end(sent);
        });
        return undefined;
      };
    const body = {
      requestBody: { content: { 'application/json': { schema: { properties: { title: {} } } } } },
    };
    const book = json({ id: 40, title: 'Walls', shelf: 3 });
    const { answered } = await call(
      {
        '/notes': answering(json([]), json({ id: 912 }, 201)),
        '/notes/912': answering(RECORD, RECORD),
        '/books': json([{ id: 40 }]),
        '/books/40': answering(book, book),
      },
      {
        '/notes': { get: {}, post: body },
        '/notes/{id}': { get: {}, patch: body },
        '/books': { get: {} },
        '/books/{id}': { get: {}, put: body, delete: {} },
      },
      { steps: ['xss_scan'], allow_writes: true, browser: false },
    );
    expect(answered).toContain('/notes/912');
    expect(written).toContain('PATCH /notes/912 {"title":"test"}');
    const ofBook = written.filter((line) => line.includes('/books/40'));
    expect(ofBook.filter((line) => !/^PUT .*"shelf":/.test(line))).toEqual([]);
    expect(JSON.parse(ofBook.at(-1)!.replace(/^[^{]*/, ''))).toEqual({ id: 40, title: 'Walls', shelf: 3 });
  });
});

test("the command line follows a $ref inside the description's folder only, and takes a recording and --api-value", async () => {
  const api = await site({ '*': (url) => (url.pathname === '/' ? 'Home' : RECORD) });
  const cli = new Cli();
  const write = (name: string, content: object) =>
    writeFileSync(join(cli.cwd, name), JSON.stringify(content));
  cpSync('tests/fixtures/openapi', join(cli.cwd, 'shop'), { recursive: true });
  mkdirSync(join(cli.cwd, 'other'));
  write('outside.json', { get: {} });
  symlinkSync('../outside.json', join(cli.cwd, 'other/link.json'));
  const paths = {
    '/up': { $ref: '../outside.json' },
    '/link': { $ref: 'link.json' },
    ...reads('/vaults/{id}'),
  };
  write('other/main.json', { openapi: '3.1.0', paths });
  write('session.har', {
    log: { entries: [{ request: { method: 'GET', url: `${api.origin}/recorded?a=1` } }] },
  });

  const files = ['--openapi', 'shop/main.yaml', '--openapi', 'other/main.json', '--openapi', 'session.har'];
  const report = await cli.scan([
    api.origin,
    '--steps',
    ...steps,
    '--no-browser',
    '--api-value',
    'id=41',
    ...files,
  ]);
  const listed = report.urls.map(({ url }) => url.slice(api.origin.length));
  expect(listed).toEqual(expect.arrayContaining(['/orders?state=open', '/vaults/41', '/recorded?a=1']));
  expect(listed.filter((path) => /^\/(?:up|link|orders)/.test(path))).toHaveLength(1);
  expect(report.coverage).toContainEqual(
    expect.objectContaining({
      status: 'partial',
      reason: expect.stringContaining('../outside.json, link.json'),
    }),
  );
});
