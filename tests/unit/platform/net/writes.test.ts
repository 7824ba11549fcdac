import { describe, expect, test } from 'vitest';
import { nameOf } from '../../../../src/core/platform/net/writes/describe.js';
import { LinkFacts } from '../../../../src/core/platform/net/writes/link-facts.js';
import {
  READS_ONLY,
  type WritePermission,
  WritePolicy,
} from '../../../../src/core/platform/net/writes/policy.js';
import { destructionInLabels } from '../../../../src/core/platform/net/writes/words.js';
import { classOf } from '../../../support/classes.js';

const form = (body: string) => ({
  method: 'POST',
  headers: { 'content-type': 'application/x-www-form-urlencoded' },
  body,
});
const json = (value: unknown) => ({ method: 'POST', body: JSON.stringify(value) });

describe('a GET', () => {
  test.for([
    '/blog/how-to-delete-your-old-posts',
    '/deleted-items',
    '/catalog-outlet',
    '/mapa-del-sitio',
    '/img/delete.png',
    '/login?next=/logout',
    '/2024/05/17/hello',
    '/orders/5',
    '/orders/5/items',
    '/orders/5/edit',
    '/orders/5/label.pdf',
    '/questions/17/why-does-my-wall-lean-north',
    '/index.php?action=view&id=5',
    '/index.php?route=/table/structure&db=shop',
    '/item?id=0b0e2f6c-51c1-4f0e-9d43-1d1c7a0e55aa',
    '/app.js?v=8f14e45fceea167a',
    '/posts/new',
    '/list?clear-filter=on&sort=update',
  ])('of %s is a read, for a user too', (path) => expect(classOf(path, { isSignedIn: true })).toBe('read'));

  test.for([
    ['/x?_wpnonce=abc', 'token'],
    ['/x?k=8f14e45fceea167a5a36', 'token'],
    ['/bestellungen/5/stornieren', 'verb'],
    ['/заказы/5/отменить', 'verb'],
    ['/u/0b0e2f6c-51c1-4f0e-9d43-1d1c7a0e55aa/zz.php', 'verb'],
    ['/index.php?route=/orders/5/zz', 'verb'],
    ['/x.php?action=zz&c=3', 'action-parameter'],
    ['/x.php?aktion=weg', 'action-parameter'],
    ['/index.php?topic=1.0;action=zz', 'action-parameter'],
    ['/index.php?topic=1.0;c9f2a1=8f14e45fceea167a5a36', 'token'],
    ['/index.php?topic=1;lock', 'action-word'],
    ['/graphql?v=1;query=mutation{a}', 'mutation'],
    ['/approve/5', 'action-word'],
    ['/graphql?query=mutation{a}', 'mutation'],
    ['/orders/5/refund', 'payment'],
    ['/index.php?route=/logout', 'sign-out'],
    ['/?action=removeItem', 'deletion'],
  ])('of %s is a write: %s', ([path, code]) => expect(classOf(path!)).toBe(code));

  test.for([
    '/cache/clear',
    '/post-new.php',
    '/post.php?post=1&action=edit',
    '/media?mode=grid',
    '/a?hide_done=true',
  ])('of %s is in doubt, which counts only for a user', (path) =>
    expect([classOf(path), classOf(path, { isSignedIn: true }) === 'read']).toEqual(['read', false]),
  );

  test.for(['Drop us a line', 'dropdown-item', 'Why we remove the old blog outright', 'Design outlines'])(
    'called "%s" deletes nothing',
    (label) => expect(destructionInLabels([label])).toBeUndefined(),
  );
});

test.for<[string, object, string]>([
  ['a form', form('q=a'), 'post'],
  ['a query', json({ query: 'query Q($subscription: ID) { subscription(id: "mutation") { id } }' }), 'read'],
  ['a batch of queries', json([{ query: '{ a }' }, { query: '# mutation\n{ b }' }]), 'read'],
  ['a mutation behind a query', json({ query: 'query A { a } mutation B { b }' }), 'mutation'],
  [
    'a mutation behind an escape in a block string',
    json({ query: 'query A { a(x: """ \\""" """) } mutation B { b }' }),
    'mutation',
  ],
  ['a mutation that does not parse', json({ query: 'mutation { b(x: ) }' }), 'mutation'],
  ['a query too deep to parse', json({ query: `${'{a'.repeat(30_000)}${'}'.repeat(30_000)}` }), 'post'],
  ['a batch with a mutation', json([{ query: '{ a }' }, { query: 'mutation { b }' }]), 'mutation'],
  ['a batch with a stored one', json([{ query: '{ a }' }, { extensions: { hash: 'x' } }]), 'post'],
  ['a query among other fields', json({ query: '{ a }', name: 'mine' }), 'post'],
  ['SQL', json({ query: 'UPDATE t SET a = 1' }), 'post'],
  ['a command that deletes', form('action=delete&id=1'), 'deletion'],
  ['a new password', json({ user: { newPassword: 'a' } }), 'credentials'],
  ['a PUT', { method: 'PUT' }, 'method'],
  ['a GET that stands for a PUT', { headers: { 'x-http-method-override': 'PUT' } }, 'method'],
  [
    'a POST that stands for a PUT',
    { method: 'POST', headers: { 'x-http-method-override': 'PUT' } },
    'method',
  ],
])('%s has its class', ([, request, code]) => expect(classOf('/x', request)).toBe(code));

test('a probe has the class of the request that it varies', () => {
  const of = (path: string) => ({ original: { url: new URL(path, 'http://lab.invalid') } });
  expect([classOf("/?do=show'", of('/?do=show')), classOf('/x?do=show', of('/x?do=zz'))]).toEqual([
    'read',
    'action-parameter',
  ]);
});

test.for<[Partial<WritePermission>, string[]]>([
  [{}, []],
  [{ submit: ['/'] }, ['POST /']],
  [{ submit: ['/notes'] }, ['POST /notes', 'GET /notes/5/pin']],
  [{ submit: ['/*/pin'] }, ['GET /notes/5/pin']],
  [{ submit: ['/index.php?route=/a'] }, ['POST /index.php?route=/a']],
  [{ submit: ['https://other.invalid/notes'] }, []],
  [{ submit: ['/notes'], submitsForms: false }, ['GET /notes/5/pin']],
  [
    { allowsWrites: true },
    [
      'POST /',
      'POST /notes',
      'POST /notes-old',
      'GET /notes/5/pin',
      'PUT /notes/5',
      'POST /index.php?route=/a',
      'POST /index.php?route=/b',
    ],
  ],
])('%j allows %j', ([permission, allowed]) => {
  const policy = new WritePolicy({ ...READS_ONLY, ...permission }, new LinkFacts());
  const requests = [
    'POST /',
    'POST /notes',
    'POST /notes-old',
    'GET /notes/5/pin',
    'PUT /notes/5',
    'POST /index.php?route=/a',
    'POST /index.php?route=/b',
    'POST /notes/5/delete',
    'POST /notes/pay',
    'POST /notes/change-password',
    'GET /notes/logout',
  ];
  const isSent = (line: string) => {
    const [method, path] = line.split(' ');
    return !policy.classify({ method, url: new URL(path!, 'http://lab.invalid') }, true).withheld;
  };
  expect(requests.filter(isSent)).toEqual(allowed);
});

test('signed in, a POST that names an action is no mere load of a page, unless the action only shows', () => {
  const signedIn = (body: string) => classOf('/ajax.php', { ...form(body), isSignedIn: true });
  expect([signedIn('action=health-result&good=3'), signedIn('action=query-themes')]).toEqual([
    'action-word',
    'post',
  ]);
  expect(classOf('/ajax.php', form('action=health-result'))).toBe('post');
});

test("a user's POST whose action is a mere plural does not go out with its page", () => {
  const classFor = (action: string) => classOf('/api.php', { ...form(`action=${action}`), isSignedIn: true });
  expect(['options', 'query'].map(classFor)).toEqual(['action-word', 'post']);
});

test('the flag that a withheld link names allows its action alone, also after a semicolon', () => {
  const withheldOf = (query: string, submit: string[] = []) =>
    new WritePolicy({ ...READS_ONLY, submit }, new LinkFacts()).classify(
      { url: new URL(`http://forum.test/index.php?topic=1;${query}`) },
      false,
    ).withheld;
  expect(withheldOf('action=zz')?.allow_with).toBe("--submit '/index.php?action=zz'");
  for (const rule of ['/index.php?action=zz', '/index.php?topic=1;action=zz']) {
    expect(withheldOf('action=zz', [rule])).toBeUndefined();
    expect(withheldOf('action=yy', [rule])).toBeDefined();
  }
});

test.for(['&', ';'])('a withheld link is listed without the token after its %s', (separator) => {
  const { url } = nameOf({ url: new URL(`http://shop.test/?topic=1${separator}sesskey=abc&page=2`) });
  expect(url).toBe(`http://shop.test/?topic=1${separator}sesskey=redacted&page=2`);
});
