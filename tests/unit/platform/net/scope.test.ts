import { describe, expect, test } from 'vitest';
import { destinationOf } from '../../../../src/core/platform/net/host.js';
import { isSameSiteRedirect, Scope, type ScopeDefinition } from '../../../../src/core/platform/net/scope.js';

// Decisions only: nothing here opens a connection.

function scopeOf(definition: Partial<ScopeDefinition>): Scope {
  return new Scope({
    targets: [],
    include: [],
    exclude: [],
    allow: [],
    allowRestricted: [],
    authorized: [],
    ...definition,
  });
}

function allowed(definition: Partial<ScopeDefinition>, ...urls: string[]): boolean[] {
  return urls.map((url) => scopeOf(definition).check(destinationOf(new URL(url))) === undefined);
}

describe('scope', () => {
  test("a URL's is its scheme, host and port", () => {
    const urls = [
      'https://a.test/other',
      'https://A.test.:443/',
      'http://a.test:443/',
      'https://a.test:8443/',
      'https://www.a.test/',
    ];
    expect(allowed({ targets: ['https://a.test/app'] }, ...urls)).toEqual([true, true, false, false, false]);
  });

  test("a host's is that host, and a range's that range", () => {
    const urls = ['http://a.test:1/', 'http://b.a.test/', 'http://10.0.0.3/', 'http://10.0.0.4/'];
    expect(allowed({ targets: ['a.test', '10.0.0.0/30'] }, ...urls)).toEqual([true, false, true, false]);
  });

  test('a wildcard covers the names under a domain, and none that merely end alike', () => {
    const urls = [
      'http://x.y.a.test/',
      'http://evila.test/',
      'http://a.test.evil.test/',
      'http://x.a.test@evil.test/',
    ];
    expect(allowed({ include: ['*.a.test'] }, ...urls)).toEqual([true, false, false, false]);
    expect(() => scopeOf({ include: ['*.co.uk'] })).toThrow('many owners');
  });

  test('an exclusion always wins', () => {
    const definition = {
      targets: ['a.test', '10.0.0.0/24'],
      include: ['*.a.test'],
      exclude: ['db.a.test', '10.0.0.8/30', '8443'],
    };
    expect(
      allowed(definition, 'http://db.a.test/', 'http://10.0.0.9/', 'https://a.test:8443/', 'http://a.test/'),
    ).toEqual([false, false, false, true]);
  });

  test.for([
    '/admin',
    '/admin/users',
    '/ADMIN',
    '/%61dmin',
    '//admin',
    '/x/..%2fadmin',
    '/admin;v=1/x',
    '/admin?x',
  ])('an excluded path is not reached as %s', (path) => {
    const definition = { targets: ['a.test'], exclude: ['/admin'] };
    expect(allowed(definition, `http://a.test${path}`, 'http://a.test/administrator')).toEqual([false, true]);
  });

  test.for(['/shop/', '/shop/*', 'http://a.test/shop/', '*/shop/'])(
    '%s excludes that folder alone',
    (entry) => {
      const allows = (...paths: string[]) =>
        allowed({ targets: ['a.test'], exclude: [entry] }, ...paths.map((path) => `http://a.test${path}`));
      expect(allows('/shop', '/shop/', '/shop?page=2', '/Shop;v=1/cart')).not.toContain(true);
      expect(allows('/shop-old/', '/shop.php', '/shopping')).not.toContain(false);
    },
  );

  test('a path without a last slash also excludes the names that begin with its word', () => {
    const urls = ['/shop-old/', '/shop.php', '/shopping'].map((path) => `http://a.test${path}`);
    expect(allowed({ targets: ['a.test'], exclude: ['/shop'] }, ...urls)).toEqual([false, false, true]);
  });

  test('a refusal names the flag that would allow it', () => {
    expect(scopeOf({}).check(destinationOf(new URL('http://b.test:81/x')))?.allowWith).toBe(
      '--scope http://b.test:81',
    );
  });

  test('no flag widens an allow-list', () => {
    const scope = scopeOf({ targets: ['a.test'], include: ['b.test'], allow: ['10.0.0.0/24'] });
    expect(scope.checkAddress({ host: 'a.test', port: 80 }, '10.0.0.5')).toBeUndefined();
    expect(scope.checkAddress({ host: 'b.test', port: 80 }, '10.0.1.5')?.reason).toMatch('allow-list');
  });

  test.for([
    '169.254.169.254',
    '::ffff:169.254.169.254',
    '64:ff9b::a9fe:a9fe',
    'fe80::1',
    'fd00:ec2::254',
    '100.100.100.200',
  ])('%s is refused, whatever name leads there', (address) => {
    expect(scopeOf({ authorized: ['a.test'] }).checkAddressClass('a.test', address)?.reason).toMatch(
      'link-local or cloud metadata',
    );
  });

  test('an admin can allow a restricted address, and only that one', () => {
    const scope = scopeOf({ allowRestricted: ['169.254.1.1'] });
    expect(scope.checkAddressClass('a.test', '169.254.1.1')).toBeUndefined();
    expect(scope.checkAddressClass('a.test', '169.254.1.2')).toBeDefined();
  });

  test('a public address needs a confirmation for its name', () => {
    const scope = scopeOf({ authorized: ['a.test'] });
    expect(scope.checkAddressClass('a.test', '203.0.113.1')).toBeUndefined();
    expect(scope.checkAddressClass('b.test', '203.0.113.1')?.allowWith).toBe('--authorized');
  });

  test('only a move to https or to www. is the same site', () => {
    const moves = [
      'https://a.test/',
      'http://www.a.test/',
      'https://www.a.test/',
      'http://a.test:81/',
      'https://login.a.test/',
    ];
    expect(moves.map((to) => isSameSiteRedirect(new URL('http://a.test/'), new URL(to)))).toEqual([
      true,
      true,
      true,
      false,
      false,
    ]);
    expect(isSameSiteRedirect(new URL('https://a.test/'), new URL('http://www.a.test/'))).toBe(false);
  });
});
