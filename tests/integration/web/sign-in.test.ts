import { expect, test, vi } from 'vitest';
import { loadPlan } from '../../../src/core/results/scans/lifecycle.js';
import { site } from '../../labs/servers.js';
import { ANN, withBody } from '../../labs/sign-ins.js';
import { openTab } from '../../support/browser.js';
import { lacks, programPath } from '../../support/programs.js';
import { testServer } from '../../support/server.js';
import { signIn } from './support.js';

test.skipIf(lacks('chromium'))(
  'the dashboard tests the sign-in of each identity, and scans with them',
  async () => {
    vi.stubEnv('PARAPET_CHROMIUM', programPath('chromium')!);
    const lab = await site({
      '*': withBody((body, { headers }) => {
        if (body.includes(ANN.password))
          return { status: 302, headers: { location: '/', 'set-cookie': 'id=1' } };
        return headers.cookie
          ? '<h1>Your walls</h1>'
          : '<h1>Staff</h1><form method=post><input name=u><input name=p type=password></form>';
      }),
    });
    const server = await testServer();
    await server.allow(lab.origin);
    const member = await server.user();
    const tab = await openTab(server.url);
    await signIn(tab, server, member);
    await tab.go('/scan?steps=web_crawl');
    await tab.page.getByRole('textbox', { name: /^Target/ }).fill(lab.origin);
    await tab.page.getByText('Advanced', { exact: true }).click();
    await tab.fill({ 'Login user': ANN.user, 'Login password': ANN.password });
    await tab.press('Add identity');
    const second = tab.page.getByRole('group', { name: 'Identity 2' });
    await second.getByLabel('Login user').fill('bob');
    await second.getByLabel('Login password').fill('wrong-horse');
    await tab.press('Test sign-in');
    await tab.sees('Signed in: first');
    await tab.sees(/The sign-in failed for "second" at the password/);
    await tab.page.getByRole('img', { name: 'The page at which the sign-in failed' }).waitFor();
    await tab.inspect('test-of-sign-in');

    await second.getByLabel('Signs in with').selectOption('Saved session');
    const state = { cookies: [{ name: 'id', value: '2', domain: '127.0.0.1' }] };
    await second.locator('[type=file]').setInputFiles({
      name: 'bob.json',
      mimeType: 'application/json',
      buffer: Buffer.from(JSON.stringify(state)),
    });
    await tab.sees('bob.json');
    await tab.press(/^Start Scan/);
    await tab.toast('Scan Started');
    const { scans } = await member.call('listScans', {});
    expect((await loadPlan(server.store, scans[0]!.id)).identities).toMatchObject([
      { name: 'first', login: ANN },
      { name: 'second', login: null, storageState: state },
    ]);
  },
);
