import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { beforeAll, describe, expect, it } from 'vitest';
import { logIn } from '../integration/web/support.js';
import { openTab, type Tab } from '../support/browser.js';
import { lacks } from '../support/programs.js';
import { atEnd } from '../support/resources.js';
import { finished, installation, type Member } from '../support/server.js';

const LOOKS = [
  'display',
  'color',
  'background-color',
  'font',
  'letter-spacing',
  'text-align',
  'text-transform',
];
const BOX = ['box-sizing', 'padding', 'border', 'border-radius', 'gap', 'height'];

/** How each element under a selector is drawn. */
function stylesOf({ page }: Tab, selector: string): Promise<string[]> {
  return page.evaluate(`[...document.querySelectorAll('${selector}, ${selector} *')].map((element) =>
    element.tagName + ${JSON.stringify([...LOOKS, ...BOX])}.map((name) => getComputedStyle(element).getPropertyValue(name)))`);
}

describe.skipIf(lacks('chromium'))('inside a host application', () => {
  let origin: string;
  let member: Member;
  beforeAll(async () => {
    const { home, admit } = await installation();
    const host = execa(process.execPath, [join(process.env.HOST_APP!, 'server.js')], {
      env: { PARAPET_HOME: home },
      stderr: 'inherit',
      reject: false,
    });
    atEnd(() => Promise.all([host.kill(), host]));
    [origin] = await once(createInterface(host.stdout), 'line');
    member = await admit(`${origin}/parapet`);
  });

  it("serves pages and runs scans under the plugin's prefix, and leaves the host's routes alone", async () => {
    const tab = await openTab(`${origin}/parapet`);
    await tab.go('/dashboard');
    await logIn(tab, member.email);
    await tab.sees('Security Dashboard');

    const scan = await finished(member, await member.call('startPracticeScan', {}));
    expect(scan.findings).toBeGreaterThan(0);
    await tab.go('/dashboard');
    await tab.sees(`+${scan.findings - 3} more`);
    expect((await fetch(origin)).headers.get('content-security-policy')).toBe("default-src 'self'");
  });

  it("works beside the host's router, and shares no style with it", async () => {
    const tab = await openTab(origin);
    await tab.go('/parapet/auth');
    await tab.page.evaluate('document.fonts.ready');
    const alone = await stylesOf(tab, 'form');

    await tab.page.goto(origin);
    await tab.press('My security account');
    await tab.sees('Sign in to Parapet');
    await tab.page.evaluate('document.fonts.ready');
    expect(tab.path()).toBe('/security/auth');
    expect(await stylesOf(tab, 'form')).toEqual(alone);
    const own = tab.page.locator('#own');
    expect(await own.evaluate((element) => getComputedStyle(element).display)).toBe('block');
    expect(
      await own
        .getByRole('link')
        .first()
        .evaluate((link) => getComputedStyle(link).textDecorationLine),
    ).toBe('underline');

    await logIn(tab, member.email);
    await tab.sees('Two-factor sign-in');
    await tab.press('Dashboard');
    await tab.sees('Security Dashboard');
    await tab.page.reload();
    await tab.press('Switch to dark theme');
    await tab.press(/^Project /);
    await tab.press('New project');
    await tab.page.locator('.parapet.dark').getByRole('dialog').waitFor();
    await tab.inspect('embedded');
    await tab.press('Cancel');
    expect(await tab.page.evaluate('[document.title, document.documentElement.className]')).toEqual([
      'Intranet',
      '',
    ]);

    await tab.press('My security account');
    await tab.sees('Two-factor sign-in');
    await tab.press('Intranet home');
    await tab.sees('Welcome to the intranet');
    await tab.page.goBack();
    await tab.page.goBack();
    await tab.sees('Security Dashboard');
    expect(tab.path()).toBe('/security/dashboard');
  });
});
