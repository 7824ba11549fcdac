import { describe, expect, test } from 'vitest';
import { replacingParameter } from '../../../../src/core/platform/net/query.js';
import { namedRouteOf, pairsInUrl } from '../../../../src/core/scanner/places/route.js';
import {
  type InsertionPoint,
  insertionPointSchema,
  insertionPointsOf,
  takesStructure,
  withValue,
} from '../../../../src/core/scanner/web/requests/insertion-points.js';
import { requestOf } from '../../../../src/core/scanner/web/requests/request-of.js';
import {
  type RequestTemplate,
  templateOf,
} from '../../../../src/core/scanner/web/requests/request-template.js';

const SITE = 'http://shop.test/item';
const base64 = (text: string): string => Buffer.from(text).toString('base64');
const get = (query: Record<string, string>) => templateOf('GET', `${SITE}?${new URLSearchParams(query)}`);
const post = (body: RequestTemplate['body']) => templateOf('POST', SITE, { body });
const namesOf = (template: RequestTemplate) => insertionPointsOf(template).map(({ name }) => name);

function pointOf(template: RequestTemplate, name: string): InsertionPoint {
  const point = insertionPointsOf(template).find((one) => one.name === name);
  // As a stored unit has it.
  return insertionPointSchema.parse(JSON.parse(JSON.stringify(point)));
}

const sent = (template: RequestTemplate, name: string, value: Parameters<typeof withValue>[1]) =>
  requestOf(withValue(pointOf(template, name), value));

describe('carriers', () => {
  test('a space in a query goes as %20, and the other parameters keep their spelling', () => {
    expect(sent(templateOf('GET', `${SITE}?a=x+y&q=1`), 'q', '1 +2').url.search).toBe('?a=x+y&q=1%20%2B2');
  });

  test('a semicolon separates parameters where a name follows it', () => {
    const template = templateOf('GET', `${SITE}?p=walls;a=log&ids=1;2&q=a%3Bb=c`);
    expect(namesOf(template)).toEqual(['p', 'a', 'ids', 'q']);
    expect(sent(template, 'p', 'x;y=1').url.search).toBe('?p=x%3By%3D1;a=log&ids=1;2&q=a%3Bb=c');
    expect(sent(template, 'a', 'x').url.search).toBe('?p=walls;a=x&ids=1;2&q=a%3Bb=c');
    expect(replacingParameter(new URL(template.url), 'p').search).toBe('?a=log&ids=1;2&q=a%3Bb=c');
    expect(namedRouteOf(pairsInUrl(`${SITE}?topic=1;action=print`), 'topic')).toBe('action=print');
  });

  test('JSON takes typed values, and a number stays a number', () => {
    const template = post({ type: 'json', value: { id: 7, name: '7' } });
    expect(sent(template, 'id', '8').body).toBe('{"id":8,"name":"7"}');
    expect(sent(template, 'id', "8'").body).toBe(`{"id":"8'","name":"7"}`);
    expect(sent(template, 'name', '8').body).toBe('{"id":7,"name":"8"}');
    expect(sent(template, 'name', { $ne: null }).body).toBe('{"id":7,"name":{"$ne":null}}');
  });

  test('a query and a form take a structure in brackets', () => {
    const form = post({ type: 'form', fields: [{ name: 'q', value: 'a', type: 'text' }] });
    expect([...sent(get({ q: 'a' }), 'q', { $in: ['b', 'c'] }).url.searchParams]).toEqual([
      ['q[$in][]', 'b'],
      ['q[$in][]', 'c'],
    ]);
    expect(sent(form, 'q', { $ne: 'b' }).body).toBe('q%5B%24ne%5D=b');
    expect(takesStructure(pointOf(form, 'q'))).toBe(true);
    expect(takesStructure(pointOf(get({ q: base64('shoe') }), 'q (base64)'))).toBe(false);
  });

  test('no value breaks out of a cookie or a header', () => {
    const headers = { 'x-tenant': 'a', accept: 'text/html', 'x-csrf-token': 'b' };
    const template = templateOf('GET', SITE, { headers, cookies: { sort: 'name', city: 'S%C3%A3o' } });
    expect(namesOf(template)).toEqual(['cookie sort', 'cookie city', 'header x-tenant']);
    expect(sent(template, 'cookie sort', "a' b;\r\n").cookies?.sort).toBe("a' b%3B%0D%0A");
    expect(sent(template, 'cookie city', 'a "b"').cookies?.city).toBe('a%20%22b%22');
    expect(sent(template, 'header x-tenant', 'a\r\nb: é').headers?.['x-tenant']).toBe('a%0D%0Ab: %C3%A9');
  });

  test("a file is sent byte for byte, and its name stays a picture's within the folder", () => {
    const template = post({ type: 'multipart', fields: [{ name: 'photo', value: '', type: 'file' }] });
    expect(requestOf(template).body).toContain('filename=""');
    const { body = '', charset } = sent(template, 'photo', '/../é.php\0');
    const bytes = Buffer.from(body, charset as BufferEncoding);
    expect(bytes.toString()).toContain('filename="___/é_php_.png"');
    expect(bytes.includes(Buffer.from([0x89, 0x50, 0x4e, 0x47]))).toBe(true);
    expect(namesOf({ ...template, purpose: 'search' })).toEqual([]);
  });
});

describe('values within values', () => {
  test('JSON in base64 is written back as it was read', () => {
    const template = get({ state: base64('{"sort":"name","page":2,"csrf":"x"}') });
    expect(namesOf(template)).toEqual(['state', 'state (base64).sort', 'state (base64).page']);
    expect(sent(template, 'state (base64).page', '3').url.searchParams.get('state')).toBe(
      base64('{"sort":"name","page":3,"csrf":"x"}'),
    );
  });

  test.each(['products', 'category', 'test', '12345678', 'a1b2c3d4e5f60718', '<p>Hello</p>', 'a=', '{oops'])(
    '%s holds nothing',
    (value) => expect(namesOf(get({ q: value }))).toEqual(['q']),
  );

  test('pairs in a cookie', () => {
    const template = templateOf('GET', SITE, { cookies: { prefs: 'lang=en&sort=name' } });
    expect(sent(template, 'cookie prefs.lang', 'a&b').cookies?.prefs).toBe('lang=a%2526b&sort=name');
  });

  test('the texts and attributes of XML', () => {
    const text =
      '<?xml version="1.0"?><s:Get xmlns:s="urn:s" kind="a"><s:id>1</s:id><s:id>2</s:id><n>a&amp;b</n></s:Get>';
    const template = post({ type: 'raw', mediaType: 'text/xml', text });
    expect(namesOf(template)).toEqual(['body', 'body.id', 'body.n', 'body.kind']);
    expect(pointOf(template, 'body.n').value).toBe('a&b');
    expect(sent(template, 'body.id', '1<2').body).toBe(text.replace('>1<', '>1&lt;2<'));
    expect(sent(template, 'body.kind', '"').body).toBe(text.replace('"a"', '"&quot;"'));
  });

  test("GraphQL's variables and arguments, and not its document", () => {
    const template = get({
      query: 'query($id: ID) { item(id: $id, lang: "en") { name } }',
      variables: '{"id":"1"}',
    });
    expect(namesOf(template)).toEqual(['variables', 'query.lang', 'variables.id']);
    expect(sent(template, 'query.lang', '"').url.searchParams.get('query')).toContain('lang: "\\"")');
  });
});
