import { expect, test } from 'vitest';
import { isAtLeast, scan } from '../../src/index.js';
import { dokuwiki, lacksDokuwiki } from '../labs/dokuwiki.js';
import { lacksShop, phpShop, SHOP_FLAWS, SHOP_USER } from '../labs/php-shop/index.js';
import { HARDENED, links, site } from '../labs/servers.js';

test.skipIf(lacksDokuwiki())(
  'signed in to DokuWiki, no injection is reported',
  async () => {
    const wiki = await dokuwiki();
    const [page, login] = [`${wiki.origin}/doku.php`, { ...wiki.login, user: 'member' }];
    const report = await scan(page, { steps: ['xss_scan', 'vuln_scan'], login, depth: 1, timeout: 30 });

    // Only a user who is signed in is offered a profile.
    expect([...report.urls, ...report.withheld].map(({ url }) => url).join()).toContain('do=profile');
    const tested = report.coverage.filter(
      ({ status, checks }) => status === 'completed' && checks.includes('sql-injection'),
    );
    expect(tested.length).toBeGreaterThan(20);
    expect(report.findings.filter(({ check }) => /injection|xss|traversal/.test(check))).toEqual([]);
  },
  480_000,
);

test('a hardened site that answers 200 to every path has nothing of medium or above', async () => {
  const form =
    '<form action="/search"><input name="q"></form><form method="post" action="/contact"><input name="text"></form>';
  const lab = await site({
    '*': (url) => ({
      headers: HARDENED,
      body: `<p>${encodeURIComponent(url.href)} ${crypto.randomUUID()}</p>${links('/shop/item/1?sort=name')}${form}`,
    }),
  });
  const report = await scan(lab.origin);
  expect(report.findings.filter(({ severity }) => isAtLeast(severity, 'medium'))).toEqual([]);
  expect(report.scan.status).toBe('completed');
});

test.skipIf(lacksShop()).concurrent.for([
  ['flawed', false, SHOP_FLAWS],
  ['fixed', true, []],
] as const)(
  'signed in to the %s PHP shop, whose sessions run out, exactly its flaws are found',
  { timeout: 240_000 },
  async ([, isSafe, flaws], { expect }) => {
    const origin = await phpShop({ isSafe });
    const steps = ['xss_scan', 'vuln_scan', 'web_security_advanced'];
    const report = await scan(origin, {
      steps,
      allow_writes: true,
      login: { ...SHOP_USER, url: `${origin}/login` },
    });
    const found = report.findings
      .filter(({ severity, check }) => isAtLeast(severity, 'medium') && check !== 'password-over-http')
      .map(({ check, location, parameter }) => `${check} ${new URL(location).pathname} ${parameter}`);
    expect([found.sort(), report.scan.status]).toEqual([flaws, 'completed']);
    expect(report.cleanup.map(({ url }) => url)).toEqual(
      expect.arrayContaining([`${origin}/profile`, `${origin}/notes`]),
    );
  },
);
