import { afterEach, describe, expect, test, vi } from 'vitest';
import { withStore } from '../../../../src/core/api/open-store.js';
import { planScan } from '../../../../src/core/results/scans/plan-scan.js';
import { apiDiscovery } from '../../../../src/core/scanner/steps/api-discovery/step.js';
import type { RequestTemplate } from '../../../../src/core/scanner/web/requests/request-template.js';
import { type ScanOptions, scan } from '../../../../src/index.js';
import { BOOKSHOP, fileOf, graphqlService, json, openApi } from '../../../labs/api.js';
import { links, redirect, site, typed } from '../../../labs/servers.js';
import { gapsIn } from '../../../support/reports.js';

const steps = ['api_endpoint_discovery'];
const NOTES = { '/notes': { get: { parameters: [{ name: 'q', in: 'query' }] }, post: {}, put: {} } };

afterEach(() => vi.restoreAllMocks());

/** Scans, and listens to the leads as a later step would. */
async function discover(target: string, options: Omit<ScanOptions, 'targets'> = {}) {
  vi.spyOn(apiDiscovery, 'consumes').mockReturnValue(['page', 'request_template']);
  const heard = vi.spyOn(apiDiscovery, 'onLead');
  const report = await scan(target, { steps, allow_writes: true, ...options });
  const operations = heard.mock.calls.flatMap(([lead]): RequestTemplate[] =>
    lead.kind === 'request_template' ? [lead.data] : [],
  );
  return { report, operations, calls: operations.map(({ method, url }) => `${method} ${url}`) };
}

describe("the user's descriptions", () => {
  test.for([404, 401])(
    'are aimed at a target whose root answers %i, and only reads are sent',
    async (status) => {
      const named = await site({});
      const api = await site({ '/v1/notes': json([{ id: 1 }]), '*': json({}, status) });
      const file = fileOf(openApi(NOTES, { servers: [{ url: `${named.origin}/v1` }] }));
      const { report, calls } = await discover(api.origin, { openapi: [file] });

      const url = `${api.origin}/v1/notes`;
      expect(calls).toEqual([`GET ${url}?q=test`, `POST ${url}`, `PUT ${url}`]);
      expect(report.urls).toContainEqual(
        expect.objectContaining({
          url,
          status: 200,
          parameters: [{ name: 'q', in: 'query', type: null }],
        }),
      );
      expect(report.urls.filter((each) => each.url === url)).toHaveLength(3);
      expect(api.requests.filter(({ path }) => path.includes('notes')).map(({ method }) => method)).toEqual([
        'GET',
        'GET',
      ]);
      expect(named.connections).toBe(0);
    },
  );

  test('reach a target that was named without a scheme', async () => {
    const api = await site({});
    const { calls } = await discover(api.endpoint, { openapi: [fileOf(openApi(NOTES))] });
    expect(calls).toContain(`POST ${api.origin}/notes`);
  });

  test('obey --no-forms and --exclude', async () => {
    const api = await site({ '/notes': json([1]) });
    const openapi = [fileOf(openApi({ ...NOTES, '/admin/users': { get: {} } }))];
    const { operations, report } = await discover(api.origin, { openapi, forms: false, exclude: ['/admin'] });
    expect(operations.map(({ method }) => method)).toEqual(['GET']);
    expect(report.withheld.map(({ method, code }) => `${method} ${code}`)).toEqual(['POST form', 'PUT form']);
    expect(report.refused.map(({ place }) => place)).toContain(`${api.origin}/admin/users`);
  });

  test('are fetched from a URL in scope only, and a miss leaves the scan incomplete', async () => {
    const outside = await site({ '*': json(openApi(NOTES)) });
    const api = await site({
      '/old': redirect('/spec'),
      '/spec': json(openApi(NOTES)),
      '/notes': json([1]),
      '/away': redirect(outside.origin),
    });
    const urls = [`${api.origin}/old`, `${api.origin}/away`, `${outside.origin}/spec`];
    const { report, calls } = await discover(api.origin, { openapi: urls.map((url) => ({ url })) });
    expect(calls).toHaveLength(3);
    expect(
      gapsIn(report)
        .map(({ place }) => place.split(' ')[0])
        .sort(),
    ).toEqual(urls.slice(1).sort());
    expect(outside.connections).toBe(0);
  });

  test('lead through a $ref to a URL in scope, but to no other host or file, and coverage says so', async () => {
    const outside = await site({});
    const api = await site({
      '/specs/notes.json': json({
        post: { $ref: 'post.json' },
        put: {},
        patch: { $ref: 'file:///etc/hostname' },
      }),
      '/specs/post.json': json({}),
    });
    const paths = {
      '/a': { $ref: `${outside.origin}/a.json` },
      '/b': { $ref: 'package.json' },
      '/notes': { $ref: `${api.origin}/specs/notes.json` },
    };
    const { report, calls } = await discover(api.origin, { openapi: [fileOf(openApi(paths))] });
    expect(calls).toHaveLength(3);
    expect(gapsIn(report)).toMatchObject([
      { status: 'partial', reason: expect.stringContaining('package.json') },
    ]);
    expect(outside.connections).toBe(0);
  });

  const levels = Array.from({ length: 12 }, (_, at) => `a${at + 1}: &a${at + 1} [${`*a${at},`.repeat(9)}]`);
  test.for<[string, string, RegExp]>([
    ['an empty file', '', /it is empty/],
    ['a page', '<html></html>', /HTML or XML/],
    ['broken JSON', '{"openapi": "3.0.0",\n"paths": {', /not valid JSON.*line 2/],
    ['other JSON', '{"name": "x"}', /not OpenAPI, Swagger, Postman or HAR/],
    ['Swagger 1', '{"swaggerVersion": "1.2"}', /version is 1\.2/],
    ['no operations', '{"openapi": "3.1.0", "paths": {}}', /no operation/],
    ['an empty recording', '{"log": {"entries": []}}', /no request/],
    ['an alias bomb', ['openapi: 3.0.0', 'a0: &a0 [x]', ...levels].join('\n'), /aliases expand too far/],
    ['huge YAML', `openapi: 3.0.0\n${'# padding\n'.repeat(900_000)}`, /up to 8 MiB/],
  ])('are refused before anything is sent: %s', async ([, content, message]) => {
    const api = await site({});
    await expect(scan(api.origin, { steps, openapi: [fileOf(content)] })).rejects.toThrow(message);
    expect(api.connections).toBe(0);
  });

  test('say which requests of a HAR file have no known method', async () => {
    const api = await site({});
    const entries = [' get ', 'PSOT', 'OPTIONS'].map((method) => ({
      request: { method, url: 'https://app.example.com/a' },
    }));
    const notices: string[] = [];
    const { calls } = await discover(api.origin, {
      openapi: [fileOf({ log: { entries } })],
      onEvent: (event) => void (event.type === 'notice' && notices.push(event.message)),
    });
    expect(calls).toEqual([`GET ${api.origin}/a`]);
    expect(notices.join()).toContain('left out 1 request with an unknown method ("PSOT")');
  });

  test('keep no credential of a HAR file, in the plan or in the operations', async () => {
    const third = await site({});
    const api = await site({});
    const headers = [
      { name: 'Cookie', value: 'sid=canary-cookie-1' },
      { name: 'Authorization', value: 'Bearer canary-bearer-2' },
      { name: 'X-Custom', value: 'canary-header-3' },
    ];
    const text = JSON.stringify({
      title: 'Hi',
      csrf: 'canary-4',
      echo: 'canary-bearer-2',
      credentials: { a: 'canary-5' },
    });
    const requests = [
      {
        method: 'GET',
        url: 'https://app.example.com/s/canary-cookie-1/items?api_key=canary-6&sort=name',
        headers,
      },
      {
        method: 'POST',
        url: 'https://app.example.com/notes;jsessionid=canary-7',
        postData: { mimeType: 'application/json', text },
      },
      { method: 'GET', url: `${third.origin}/canary-8` },
    ];
    const entries = requests.map((request) => ({ request, response: { content: { text: 'canary-9' } } }));
    const openapi = [fileOf({ log: { entries } })];

    const plan = await withStore((store) => planScan(store.db, { targets: [api.origin], steps, openapi }));
    const { report, operations, calls } = await discover(api.origin, { openapi });
    expect(calls).toEqual([`GET ${api.origin}/s/1/items?sort=name`, `POST ${api.origin}/notes`]);
    expect(operations[1]?.body).toMatchObject({ value: { title: 'Hi', csrf: 'test' } });
    expect(JSON.stringify([plan, report, operations, api.requests])).not.toContain('canary');
    expect(third.connections).toBe(0);
  });
});

describe('descriptions that a target serves', () => {
  const yaml = 'openapi: 3.1.0\npaths:\n  /notes:\n    post: {}\n';
  test.for<[string, Parameters<typeof site>[0]]>([
    ['at a usual path', { '/v3/api-docs': json(openApi({ '/notes': { post: {} } })) }],
    ['linked as JSON', { '/': links('/x/y'), '/x/y': json(openApi({ '/notes': { post: {} } })) }],
    ['linked as YAML', { '/': links('/x/y'), '/x/y': typed('application/yaml', yaml) }],
  ])('are read %s', async ([, pages]) => {
    const api = await site(pages);
    // The crawl may share its own GET of the description.
    const { calls } = await discover(api.origin);
    expect(calls.filter((call) => !call.endsWith('/x/y'))).toEqual([`POST ${api.origin}/notes`]);
  });

  test('are known by content, not by a 200', async () => {
    const api = await site({ '*': `<html><pre>\n${yaml}</pre></html>` });
    const { calls, report } = await discover(api.origin);
    expect(calls).toEqual([]);
    expect(report.scan.status).toBe('completed');
  });

  test('do not lead to a server out of scope', async () => {
    const outside = await site({});
    const api = await site({
      '/openapi.json': json(openApi(NOTES, { servers: [{ url: `${outside.origin}/v1` }] })),
    });
    const { report, calls } = await discover(api.origin, { steps: [...steps, 'api_security'] });
    expect(calls).toContain(`POST ${api.origin}/v1/notes`);
    expect(report.refused).toMatchObject([
      { place: `${outside.origin}/v1`, found_on: `${api.origin}/openapi.json` },
    ]);
    expect(outside.connections).toBe(0);
  });

  test('lead to a server that --scope allows', async () => {
    const other = await site({});
    const api = await site({
      '/openapi.json': json(openApi(NOTES, { servers: [{ url: `${other.origin}/v1` }] })),
    });
    expect((await discover(api.origin, { scope: [other.origin] })).calls).toContain(
      `POST ${other.origin}/v1/notes`,
    );
  });
});

describe('GraphQL', () => {
  test('is known by its complaint at any path, and only queries are sent', async () => {
    const queries: string[] = [];
    const api = await site({ '/': links('/data'), '/data': graphqlService(BOOKSHOP, queries) });
    const { report, operations } = await discover(api.origin);
    expect(operations).toHaveLength(2);
    expect(report.withheld).toMatchObject([{ code: 'deletion' }]);
    expect(JSON.stringify(operations)).not.toMatch(/mutation|addBook/i);
    expect(queries).toEqual([
      expect.stringMatching(/^\{__schema/),
      expect.stringMatching(/^query.* books\(/),
    ]);
    const listed = report.urls.find(({ method }) => method === 'POST');
    expect(listed?.parameters.map(({ name }) => name)).toEqual(
      expect.arrayContaining(['variables.book_id', 'variables.books_filter.title']),
    );
  });

  test('is asked with GET under --no-forms', async () => {
    const api = await site({ '/graphql': graphqlService(BOOKSHOP) });
    const { operations } = await discover(api.origin, { forms: false });
    expect(operations.map(({ method }) => method)).toEqual(['GET', 'GET']);
    expect(api.requests.filter(({ method }) => method !== 'GET')).toEqual([]);
  });
});
