import { describe, expect, it } from 'vitest';
import { openTab, PHONE, settled } from '../../support/browser.js';
import { fillEstate } from '../../support/estate.js';
import { lacks } from '../../support/programs.js';
import { testServer, tokenOf } from '../../support/server.js';
import { signIn } from './support.js';

/** What a phone's user cannot read: a page wider than the screen, and text with room for only a few letters. */
const UNREADABLE = `(() => {
  const problems = document.documentElement.scrollWidth > innerWidth ? ['wider than the screen'] : [];
  for (const element of document.querySelectorAll('.parapet *')) {
    const text = [...element.childNodes].filter((node) => node.nodeType === 3).map((node) => node.data).join('').trim();
    const { width, height, left, right } = element.getBoundingClientRect();
    if (text.length < 3 || !element.checkVisibility() || element.closest('.sr-only, svg') || (width <= 1 && height <= 1)) continue;
    const isCut = element.scrollWidth > element.clientWidth + 1 && getComputedStyle(element).display !== 'inline';
    const range = new Range();
    range.selectNodeContents(element);
    const lines = range.getBoundingClientRect().height / parseFloat(getComputedStyle(element).lineHeight);
    if (width < 110 && (isCut || lines > 4.5)) problems.push('crushed: ' + text);
    let scroller = element;
    while (scroller && !/auto|scroll/.test(getComputedStyle(scroller).overflowX)) scroller = scroller.parentElement;
    if (!scroller && !element.closest('.truncate') && left < innerWidth && right > innerWidth + 1) problems.push('off the screen: ' + text);
  }
  return problems;
})()`;

describe.skipIf(lacks('chromium'))('on a phone', () => {
  it('every screen can be read', { timeout: 300_000 }, async () => {
    const server = await testServer({ settings: { site_name: 'Northern Security Operations' } });
    const { user, scanId, findingId } = await fillEstate(server);
    await server.folder.call('updateUser', { user: user.email, role: 'admin' });
    const member = await server.user({ email: 'a.rather.long.address@subsidiary.example.test' });
    await member.call('acceptInvitation', { token: tokenOf((await user.call('inviteMember', {})).link!) });
    const tab = await openTab(server.url, { viewport: PHONE });
    const { page } = tab;
    const problems: Record<string, string[]> = {};
    let shown = 0;
    async function look() {
      await settled(page);
      const found = await page.evaluate<string[]>(UNREADABLE);
      if (found.length > 0) problems[`${shown} ${tab.path()}`] = [...new Set(found)];
      if (process.env.SCREENSHOTS)
        await page.screenshot({ path: `${process.env.SCREENSHOTS}/phone-${shown}.png`, fullPage: true });
      shown++;
    }
    /** Looks at each tab of the list at this depth, and at the tabs inside it. */
    async function lookThrough(depth = 0) {
      await settled(page);
      const tabs = await page.getByRole('tablist').nth(depth).getByRole('tab').all();
      if (tabs.length === 0) await look();
      for (const each of tabs) {
        // A toast may cover the tab, and focus chooses it too.
        await each.focus();
        await each.and(page.locator('[aria-selected=true]')).waitFor();
        await lookThrough(depth + 1);
      }
    }

    for (const path of ['/', '/auth']) await tab.go(path).then(look);
    await signIn(tab, server, user);
    for (const path of [
      ...['/dashboard', '/scan', '/scans', `/scanner?scan=${scanId}`, `/results/${scanId}`, '/findings'],
      ...['/security-findings', `/security-findings?finding=${findingId}`, '/security-warnings', '/assets'],
      ...['/assets?asset=db.corp.test', '/asset-monitoring', '/account', '/admin', '/team'],
    ]) {
      await tab.go(path);
      await lookThrough();
    }
    await tab.press('Team Settings');
    await lookThrough();
    expect(problems).toEqual({});
    expect(shown).toBeGreaterThan(40);
  });
});
