import { setTimeout as delay } from 'node:timers/promises';
import { beforeAll, describe, expect, it } from 'vitest';
import type { FindingStatus } from '../../../src/index.js';
import { manyFlaws, nucleiLines } from '../../labs/tool-reports.js';
import { openTab } from '../../support/browser.js';
import { lacks } from '../../support/programs.js';
import { type TestServer, testServer } from '../../support/server.js';
import { importText, refusal, signIn } from './support.js';

const DELAY_MS = 300;

describe.skipIf(lacks('chromium'))('triage by keyboard on a slow link', () => {
  let server: TestServer;
  beforeAll(async () => {
    server = await testServer();
  });

  async function slowList(count: number, path: string) {
    const user = await server.user();
    const { id } = await importText(user, nucleiLines(manyFlaws(count)));
    const { findings } = await user.call('listFindings', { limit: 200 });
    const tab = await openTab(server.url);
    const { page } = tab;
    await signIn(tab, server, user);
    await tab.go(path.replace(':id', id));
    await page.route(/\/api\/v1\/findings|\/static\//, async (route) => {
      await delay(DELAY_MS);
      await route.fallback();
    });
    const statuses = async (first: number): Promise<FindingStatus[]> => {
      const now = (await user.call('listFindings', { limit: 200 })).findings;
      return findings.slice(0, first).map(({ id }) => now.find((each) => each.id === id)!.status);
    };
    return {
      ...{ user, tab, page, findings },
      keys: async (keys: string) => {
        for (const key of keys.split(' ')) await page.keyboard.press(key);
      },
      become: (expected: FindingStatus[]) =>
        expect.poll(() => statuses(expected.length), { timeout: 30_000 }).toEqual(expected),
      counted: (text: string) => page.getByRole('status').getByText(text, { exact: true }).waitFor(),
    };
  }

  const times = (count: number, status: FindingStatus): FindingStatus[] => Array(count).fill(status);

  it('loses no key, in the list, its dialogs or the drawer', async () => {
    const { user, page, findings, keys, become, counted } = await slowList(30, '/findings');
    await page.keyboard.type(`j${'r'.repeat(10)}`);
    // The list is read again under the keys, and gains a first row.
    await user.call('addFinding', { title: 'Newcomer', severity: 'critical', location: 'a.example.test' });
    await page.keyboard.type("fa scanner's error\nn", { delay: 20 });
    await page.keyboard.type('for later');
    await keys('Tab Tab Tab Enter');
    await page.keyboard.type('ijorf\n');
    await keys('Enter r j r o j r Escape r');
    await become([
      ...times(10, 'resolved'),
      ...(['false_positive', 'investigating', 'resolved', 'false_positive'] as const),
      ...(['resolved', 'open', 'resolved', 'resolved', 'open'] as const),
    ]);
    await counted('15 findings');
    const [dismissed, noted] = await Promise.all(
      findings.slice(10, 12).map(({ id }) => user.call('getFinding', { id })),
    );
    expect(dismissed!.status_reason).toBe("a scanner's error");
    expect(noted!.history.map(({ note }) => note)).toContain('for later');
  });

  it('goes on to the next finding in a list that keeps the closed ones', async () => {
    const { page, become, keys } = await slowList(10, '/security-findings');
    await keys('j r r');
    await become([...times(2, 'resolved'), 'open']);
    await page.locator('tr[data-index="9"]', { hasText: 'Resolved' }).waitFor();
    await keys('r r');
    await become([...times(4, 'resolved'), 'open']);
  });

  it('undoes what fails and keeps saying so, and changes no finding in place of one that has left', async () => {
    const { user, tab, page, findings, keys, become, counted } = await slowList(6, '/findings');
    tab.allow(refusal(502, '/findings'));
    await page.route(/\/api\/v1\/findings$/, (route) => route.fulfill({ status: 502 }), { times: 1 });
    await page.keyboard.type('jfnot ours\nrr');
    await become(['open', 'resolved', 'resolved', 'open']);
    await counted('4 findings');
    const failure = page.getByRole('alert').filter({ hasText: `Not saved: ${findings[0]!.title}` });
    expect(await failure.innerText()).toContain('False positive · not ours');
    await tab.inspect('triage-failure');

    await user.call('triageFindings', { findings: [findings[3]!.id], status: 'false_positive' });
    await counted('3 findings');
    await keys('r');
    await tab.toast('Nothing Was Changed');
    await tab.press('Try Again');
    await keys('j i');
    await become(['false_positive', 'resolved', 'resolved', 'false_positive', 'investigating', 'open']);
  });

  it('shows the page before, once the last one is cleared', async () => {
    const { tab, page, keys, become, counted } = await slowList(102, '/findings?page=2');
    await keys('j r r r');
    await counted('100 findings');
    await page.waitForURL(/page=1/);
    await page.locator('tr[data-index="0"]').waitFor();
    await keys('r j j i');
    await become(['open', 'investigating', ...times(98, 'open'), ...times(2, 'resolved')]);
    expect(tab.path()).toBe('/findings?page=1');
  });
});
