import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import type { Scope } from '../../../../src/core/platform/net/scope.js';
import { GivenDescription } from '../../../../src/core/scanner/steps/api-discovery/given-description.js';
import { graphOf } from '../../../../src/core/scanner/steps/api-discovery/graphql/introspection.js';
import { readGraph } from '../../../../src/core/scanner/steps/api-discovery/graphql/queries.js';
import { locationOfFile } from '../../../../src/core/scanner/steps/api-discovery/openapi/bundle.js';
import { readDescription } from '../../../../src/core/scanner/web/api/description.js';
import { requestTemplateSchema } from '../../../../src/core/scanner/web/requests/request-template.js';
import { BOOKSHOP, fileOf, openApi } from '../../../labs/api.js';

const TARGET = 'http://target.invalid';
const samples = process.env.PARAPET_SAMPLES;

const scope: Pick<Scope, 'check'> = {
  check: ({ host }) =>
    host.endsWith('target.invalid') ? undefined : { reason: 'Out of scope', allowWith: null, planned: true },
};

function read(document: object | string, files: Record<string, object> = {}, environments: unknown[] = []) {
  const description = readDescription(fileOf(document).content);
  const plan = { targets: [`${TARGET}/base`], apiValues: {} };
  const given = new GivenDescription(description, locationOfFile('api/main.json'), plan, scope, environments);
  given.bundle.addFiles(
    Object.entries(files).map(([name, content]) => ({ name, content: stringify(content) })),
  );
  return given.readFor(TARGET);
}

const operationsOf = (document: object | string) =>
  read(document).endpoints.map(({ operation }) => operation);
const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` });
const taking = (schema: object) => ({ requestBody: { content: { 'application/json': { schema } } } });

function sampleOf(schema: object, schemas: object = {}): unknown {
  const [operation] = operationsOf(
    openApi({ '/things': { post: taking(schema) } }, { components: { schemas } }),
  );
  return operation?.body?.type === 'json' ? operation.body.value : undefined;
}

describe('sample values', () => {
  test.for<[object, unknown]>([
    [{ type: 'string', example: 'Rex', default: 'Tom' }, 'Rex'],
    [{ type: 'string', examples: ['Rex'] }, 'Rex'],
    [{ type: 'string', enum: ['a', 'b'], default: 'b' }, 'b'],
    [{ enum: [null, 'delete', 'view'] }, 'view'],
    [{ const: 7 }, 7],
    [{ type: 'string', format: 'email' }, 'test@parapet.invalid'],
    [{ type: 'string', minLength: 6 }, 'testtt'],
    [{ type: 'string', maxLength: 2 }, 'te'],
    [{ type: ['null', 'integer'], minimum: 10, multipleOf: 4 }, 12],
    [{ type: 'integer', minimum: 5, exclusiveMinimum: true }, 6],
    [{ type: 'number', exclusiveMinimum: 0, exclusiveMaximum: 1 }, 0.5],
    [{ anyOf: [{ type: 'null' }, { type: 'integer' }] }, 1],
    [{ type: 'array', minItems: 2, items: { type: 'boolean' } }, [false, false]],
    [
      { properties: { id: { readOnly: true }, a: {}, b: {} }, example: { a: 'x' } },
      { a: 'x', b: 'test' },
    ],
    [
      {
        allOf: [{ properties: { a: {} } }, { oneOf: [{ properties: { b: {} } }, { properties: { c: {} } }] }],
      },
      { a: 'test', b: 'test' },
    ],
    [{ properties: { password: { example: 'hunter2' } } }, { password: 'Parapet-sample-1' }],
  ])('%j', ([schema, expected]) => {
    expect(sampleOf(schema)).toEqual(expected);
  });

  test('direct and mutual cycles end where they would repeat', () => {
    const schemas = {
      Node: { properties: { label: {}, next: ref('Node'), children: { type: 'array', items: ref('Node') } } },
      Team: { properties: { name: {}, lead: { allOf: [ref('Person')] } } },
      Person: { properties: { age: { type: 'integer' }, team: { allOf: [ref('Team')] } } },
      Ping: ref('Pong'),
      Pong: ref('Ping'),
      Pet: { oneOf: [ref('Cat')], properties: { kind: {} } },
      Cat: { allOf: [ref('Pet'), { properties: { lives: { type: 'integer' } } }] },
    };
    expect(sampleOf(ref('Node'), schemas)).toEqual({ label: 'test', children: [] });
    expect(sampleOf(ref('Team'), schemas)).toEqual({ name: 'test', lead: { age: 1 } });
    expect(sampleOf(ref('Ping'), schemas)).toBe('test');
    expect(sampleOf(ref('Pet'), schemas)).toEqual({ kind: 'test', lives: 1 });
  });

  test('schemas that all refer to one another give a small body that keeps what is required', () => {
    const names = Array.from({ length: 40 }, (_, index) => `S${index}`);
    const properties = { ...Object.fromEntries(names.map((name) => [name, ref(name)])), title: {} };
    const schemas = Object.fromEntries(names.map((name) => [name, { properties, required: ['title'] }]));
    const sample = sampleOf(ref('S0'), schemas);
    expect(sample).toMatchObject({ title: 'test' });
    expect(JSON.stringify(sample).length).toBeLessThan(5000);
  });

  test('an example that holds itself through a YAML alias is cut', () => {
    const [operation] = operationsOf(`openapi: 3.1.0
paths: { /a: { post: { requestBody: { content: { application/json: { example: &loop { name: x, again: *loop } } } } } } }`);
    expect(requestTemplateSchema.parse(operation).body).toMatchObject({
      value: { name: 'x', again: { name: 'x' } },
    });
  });
});

describe('OpenAPI', () => {
  test('path, query and header inputs, under the base path and without credentials', () => {
    const parameters = [
      { name: 'id', in: 'path', schema: { type: 'integer', minimum: 7 } },
      { name: 'tag', in: 'query', example: ['a', 'b'], schema: { type: 'array' } },
      { name: 'by', in: 'query', style: 'deepObject', schema: { properties: { city: {} } } },
      { name: 'app', in: 'query', example: 'real-key' },
      { name: 'X-Tenant', in: 'header', example: 'acme\r\n' },
      { name: 'Authorization', in: 'header', example: 'Bearer real' },
      { name: 'Host', in: 'header' },
    ];
    const document = openApi(
      {
        '/shops/{shop}/items/{id}.json': {
          parameters: [{ name: 'id', in: 'path', example: 2 }],
          get: { parameters },
        },
      },
      {
        servers: [
          {
            url: 'https://{region}.example.com/{v}/',
            variables: { region: { default: 'eu' }, v: { default: 'v3' } },
          },
        ],
        components: { securitySchemes: { key: { type: 'apiKey', in: 'query', name: 'app' } } },
      },
    );
    const [operation] = operationsOf(document);
    expect(operation?.url).toBe(`${TARGET}/v3/shops/test/items/7.json?tag=a&tag=b&by%5Bcity%5D=test`);
    expect(operation?.pathInputs).toEqual([
      { name: 'shop', segment: 3 },
      { name: 'id', segment: 5 },
    ]);
    expect(operation?.headers).toEqual({ 'x-tenant': 'acme', accept: expect.stringContaining('json') });
    expect(operationsOf(stringify(document))).toEqual([operation]);
  });

  test.for(['/v1', 'v1', 'api.example.com/v1', 'https://{host}:{port}/v1', '//example.com/v1/', '{base}/v1'])(
    'the server %s keeps its path',
    (url) => {
      expect(operationsOf(openApi({ '/a': { get: {} } }, { servers: [{ url }] }))[0]?.url).toBe(
        `${TARGET}/v1/a`,
      );
    },
  );

  test('no path or server leads to another host', () => {
    const paths = { '//evil.invalid/a': { get: {} }, '@evil.invalid/b': { get: {} }, '/../c': { get: {} } };
    const { endpoints, omissions } = read(
      openApi(paths, { servers: [{ url: 'http://a.invalid//evil.invalid' }] }),
    );
    expect(endpoints.map(({ operation }) => new URL(operation.url).origin)).toEqual([TARGET, TARGET]);
    expect(omissions).toEqual([expect.stringContaining('GET /../c')]);
  });

  test('a parameter in an unknown place is named, not passed over', () => {
    const { omissions } = read(openApi({ '/a': { get: { parameters: [{ name: 'q', in: 'Query' }] } } }));
    expect(omissions).toEqual([expect.stringContaining('q of GET /a')]);
  });

  test('Swagger 2 bodies and forms', () => {
    const paths = {
      '/a': { post: { parameters: [{ name: 'body', in: 'body', schema: { $ref: '#/definitions/A~1B' } }] } },
      '/b': { post: { parameters: [{ name: 'n', in: 'formData', type: 'integer' }] } },
      '/c': { post: { parameters: [{ name: 'photo', in: 'formData', type: 'file' }] } },
    };
    const definitions = { 'A/B': { properties: { n: { type: 'integer' } } } };
    expect(
      operationsOf({ swagger: '2.0', host: 'example.com', basePath: '/v2', paths, definitions }),
    ).toMatchObject([
      { url: `${TARGET}/v2/a`, body: { type: 'json', value: { n: 1 } } },
      { body: { type: 'form', fields: [{ name: 'n', value: '1' }] } },
      { body: { type: 'multipart', fields: [{ name: 'photo', type: 'file' }] } },
    ]);
  });

  test.for([
    ['api/paths/orders.yaml', 'api/types.yaml'],
    ['orders.yaml', 'types.yaml'],
  ])('a $ref is read from where its own file lies, given as %s', ([orders, types]) => {
    const { endpoints, omissions } = read(openApi({ '/orders': { $ref: 'paths/orders.yaml' } }), {
      [orders!]: { post: taking({ $ref: '../types.yaml#/Order' }) },
      [types!]: {
        Order: { properties: { count: { $ref: '#/Count' }, next: { $ref: '#/Order' } } },
        Count: { type: 'integer' },
      },
    });
    expect([endpoints[0]?.operation.body, omissions]).toEqual([{ type: 'json', value: { count: 1 } }, []]);
  });

  test('an XML body follows the names, attributes, wrappers and namespaces of its schema', () => {
    const Order = {
      xml: { namespace: 'urn:shop', prefix: 's' },
      properties: {
        id: { type: 'integer', xml: { attribute: true } },
        note: { example: 'a < b', xml: { name: 'remark' } },
        tags: { type: 'array', xml: { wrapped: true }, items: { xml: { name: 'tag' } } },
      },
    };
    const content = (media: object) => ({
      post: { requestBody: { content: { 'text/xml; charset=utf-8': media } } },
    });
    const paths = {
      '/a': content({ schema: ref('Order') }),
      '/b': content({ schema: ref('Order'), example: '<login><password>hunter2</password></login>' }),
    };
    expect(
      operationsOf(openApi(paths, { components: { schemas: { Order } } })).map(({ body }) => body),
    ).toEqual(
      [
        '<?xml version="1.0" encoding="UTF-8"?><s:Order xmlns:s="urn:shop" id="1"><remark>a &lt; b</remark><tags><tag>test</tag></tags></s:Order>',
        '<login><password>Parapet-sample-1</password></login>',
      ].map((text) => ({ type: 'raw', mediaType: 'text/xml', text })),
    );
  });

  const fields = (...names: string[]) =>
    taking({ properties: Object.fromEntries(names.map((name) => [name, {}])) });
  test.for<[string, string, object, boolean]>([
    ['get', '/users/1/delete', {}, true],
    ['get', '/session/logout', {}, true],
    ['get', '/runners/registration-token', {}, true],
    ['get', '/users/1/tokens', {}, false],
    ['get', '/db', { summary: 'Populates the database' }, true],
    ['post', '/a', { operationId: 'AdminController_purgeOldRecordsNow' }, true],
    ['post', '/a', { summary: 'Removes every expired order from the shop' }, true],
    ['post', '/orders/1/refund', {}, true],
    ['post', '/a', taking({ properties: { action: { enum: ['destroy'] } } }), true],
    ['post', '/a', fields('old_password', 'new_password'), true],
    ['post', '/users', fields('name', 'password'), true],
    ['put', '/users/1/password', {}, true],
    ['post', '/a', { operationId: 'rotateApiKey' }, true],
    ['post', '/login', fields('name', 'password'), false],
    ['get', '/orders', { summary: 'Lists deleted orders', operationId: 'listTrash' }, false],
    ['post', '/search', { summary: 'Search the catalogue', ...fields('text', 'include_deleted') }, false],
    ['put', '/notes/1', { operationId: 'updateNote' }, false],
  ])('%s %s %j is a hazard: %s', ([method, path, declared, isHazard]) => {
    expect(operationsOf(openApi({ [path]: { [method]: declared } }))[0]?.hazard !== null).toBe(isHazard);
  });

  // Without the folder of samples, these are shown as skipped.
  test.skipIf(!samples).for<[string, number, number, string]>([
    ['openapi-3.0-uspto.yaml', 3, 0, '/ds-api/oa_citations/v1/fields'],
    ['openapi-3.1-petstore.json', 20, 9, '/v2/pet/findByStatus?status=available'],
    ['openapi-3.1-tictactoe.yaml', 3, 3, '/board/1/1'],
    ['swagger-2.0-petstore.json', 20, 9, '/v2/store/order/1'],
  ])('the published %s', ([name, operations, secured, path]) => {
    const { endpoints, omissions } = read(readFileSync(join(samples!, 'openapi', name), 'utf8'));
    const urls = endpoints.map(({ operation }) => requestTemplateSchema.parse(operation).url);
    expect(omissions).toEqual([]);
    expect(urls).toHaveLength(operations);
    expect(urls).toContain(TARGET + path);
    expect(urls.filter((url) => !url.startsWith(`${TARGET}/`))).toEqual([]);
    expect(endpoints.filter(({ schemes }) => schemes.length > 0)).toHaveLength(secured);
  });
});

describe('HAR', () => {
  const APP = 'https://app.example.com';
  const har = (...requests: object[]) => ({
    log: { entries: requests.map((each) => ({ request: { method: 'GET', ...each } })) },
  });
  const posting = (path: string, mimeType: string, text: string) => ({
    method: 'POST',
    url: APP + path,
    postData: { mimeType, text },
  });

  test("a busier third party is not taken for the application, and a record's id is an input", () => {
    const headers = [{ name: 'Referer', value: `${APP}/home` }];
    const urls = ['a', 'b', 'c', 'd'].map((path) => `https://tracker.example.net/${path}`);
    urls.push(`${APP}/orders/7?view=full`, `${APP}/orders/8?view=short`, `${APP}/main.js`);
    expect(operationsOf(har(...urls.map((url) => ({ url, headers }))))).toMatchObject([
      { url: `${TARGET}/orders/7?view=full`, pathInputs: [{ name: 'orders', segment: 2 }] },
    ]);
  });

  test('each origin in scope gets its own requests', () => {
    const urls = [`${TARGET}/a`, 'https://api.target.invalid/b', 'https://tracker.example.net/c'];
    expect(operationsOf(har(...urls.map((url) => ({ url })))).map(({ url }) => url)).toEqual(
      urls.slice(0, 2),
    );
  });

  test('XML is kept, without its credentials', () => {
    const xml = (secret: string) =>
      `<s:call token="${secret}"><s:Password>${secret}</s:Password><city>Oslo</city></s:call>`;
    expect(operationsOf(har(posting('/soap', 'text/xml; charset=utf-8', xml('hunter2'))))).toMatchObject([
      { body: { type: 'raw', mediaType: 'text/xml', text: xml('test') } },
    ]);
  });

  test('forms are read, a sign-in is a hazard, and mutations are dropped', () => {
    const multipart = '--x\r\nContent-Disposition: form-data; name="title"\r\n\r\nHi\r\n--x--\r\n';
    const document = har(
      posting('/login', 'application/x-www-form-urlencoded', 'user=ann+lee&password=hunter2'),
      posting('/notes', 'multipart/form-data; boundary=x', multipart),
      posting('/graphql', 'application/json', '{"query":"mutation Add { add }"}'),
    );
    expect(operationsOf(document)).toMatchObject([
      { hazard: expect.any(String), body: { fields: [{ value: 'ann lee' }, { value: 'test' }] } },
      { hazard: null, body: { type: 'multipart', fields: [{ name: 'title', value: 'Hi' }] } },
    ]);
  });
});

describe('Postman', () => {
  const request = (method: string, url: unknown, rest: object = {}) => ({
    name: 'A request',
    request: { method, url, ...rest },
  });
  const raw = (text: string) => ({ body: { mode: 'raw', raw: text } });
  const pairs = (values: object) => Object.entries(values).map(([key, value]) => ({ key, value }));

  test("a folder's credential is left behind wherever else it stands", () => {
    const auth = { type: 'apikey', apikey: pairs({ key: 'ref', value: 'made-up-4471' }) };
    const item = [{ name: 'Orders', auth, item: [request('GET', `${TARGET}/orders?ref=made-up-4471`)] }];
    expect(operationsOf({ item }).map(({ url }) => url)).toEqual([`${TARGET}/orders`]);
  });

  test('folders, variables, environments and each kind of body', () => {
    const order = {
      raw: '{{base}}/orders/:id?view=full&old=1',
      query: [...pairs({ view: '{{view}}' }), { key: 'old', value: '1', disabled: true }],
      variable: pairs({ id: 7 }),
    };
    const item = [
      { name: 'Orders', item: [request('GET', order, { header: pairs({ 'X-Tenant': 'acme' }) })] },
      request(
        'POST',
        '{{base}}/orders',
        raw('{"count": {{count}}, // how many\n "site": "https://a.invalid/{{view}}"}'),
      ),
      request('POST', '{{base}}/orders', raw('<order><view>{{view}}</view></order>')),
      request('POST', '{{base}}/notes', { body: { mode: 'urlencoded', urlencoded: pairs({ title: 'Hi' }) } }),
      request('POST', '{{base}}/graphql', {
        body: { mode: 'graphql', graphql: { query: '{ a }', variables: '' } },
      }),
      request('GET', {
        protocol: 'https',
        host: ['api', 'target', 'invalid'],
        path: ['users', '{{userId}}'],
      }),
      request('GET', 'https://login.example.net/userinfo'),
    ];
    const variable = pairs({ base: 'https://shop.example.com/v2', view: 'short' });
    const { endpoints, omissions } = read({ item, variable }, {}, [pairs({ view: 'full' })]);
    expect(endpoints.map(({ operation }) => operation)).toMatchObject([
      {
        url: `${TARGET}/v2/orders/7?view=full`,
        pathInputs: [{ name: 'id' }],
        headers: { 'x-tenant': 'acme' },
      },
      { body: { value: { count: 1, site: 'https://a.invalid/full' } } },
      { body: { text: '<order><view>full</view></order>' } },
      { body: { fields: [{ name: 'title', value: 'Hi' }] } },
      { body: { value: { query: '{ a }' } } },
      { url: 'https://api.target.invalid/users/1', pathInputs: [{ name: 'userId' }] },
    ]);
    expect(omissions).toEqual([expect.stringContaining('https://login.example.net')]);
  });

  test('no credential is kept, and a base URL without a value is the target', () => {
    const collection = {
      auth: { type: 'bearer', bearer: pairs({ token: 'canary-one' }) },
      variable: [...pairs({ apiKey: 'canary-two' }), { key: 'plain', value: 'canary-three', type: 'secret' }],
      item: [
        request('POST', '{{host}}/s/canary-one/notes?a={{apiKey}}&token=canary-four', {
          header: pairs({ Authorization: 'Bearer canary-five', 'X-Other': 'canary-five' }),
          ...raw('{"a": "{{plain}}", "b": "canary-two", "password": "canary-six"}'),
        }),
      ],
    };
    const reading = read({ collection });
    expect(reading.endpoints[0]?.operation.url).toBe(`${TARGET}/base/s/1/notes?a=test`);
    expect(JSON.stringify(reading)).not.toContain('canary');
  });
});

describe('GraphQL', () => {
  test('each query field becomes a query with variables', () => {
    const graph = graphOf({ data: { __schema: BOOKSHOP } } as never)!;
    const { endpoints } = readGraph(graph, { url: `${TARGET}/graphql`, method: 'POST' });
    expect(endpoints.map(({ operation }) => [operation.body, operation.hazard !== null])).toEqual([
      [
        {
          type: 'json',
          value: {
            query: 'query($book_id: ID!) { book(id: $book_id) { __typename title } }',
            variables: { book_id: '1' },
          },
        },
        false,
      ],
      [
        {
          type: 'json',
          value: {
            query: 'query($books_filter: Filter) { books(filter: $books_filter) { __typename title } }',
            variables: { books_filter: { title: 'test', genre: 'POETRY' } },
          },
        },
        false,
      ],
      [{ type: 'json', value: { query: 'query { purgeCache }', variables: {} } }, true],
    ]);
  });

  test('a name cannot carry a mutation', () => {
    const schema = JSON.stringify(BOOKSHOP).replace('purgeCache', 'a } mutation { addBook');
    expect(graphOf({ data: { __schema: JSON.parse(schema) } })).toBeUndefined();
  });
});
