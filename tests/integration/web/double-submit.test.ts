import { describe, expect, it } from 'vitest';
import { service } from '../../labs/siems.js';
import { openTab } from '../../support/browser.js';
import { lacks } from '../../support/programs.js';
import { testServer } from '../../support/server.js';
import { signIn } from './support.js';

async function signedIn() {
  const server = await testServer({ settings: { allow_list: '127.0.0.1' } });
  const [user, tab] = await Promise.all([server.user({ tier: 'Enterprise' }), openTab(server.url)]);
  await signIn(tab, server, user);
  const writes: string[] = [];
  tab.page.on('request', (request) => request.method() !== 'GET' && writes.push(request.url()));
  return { user, tab, page: tab.page, writes };
}

describe.skipIf(lacks('chromium'))('an action that is asked for twice', () => {
  it('is sent once, whether the second click comes before the response or after it', async () => {
    const hook = await service(() => [200]);
    const { user, tab, page, writes } = await signedIn();
    await tab.go('/dashboard?tab=settings');
    await tab.press('Add Channel');
    await page.getByLabel('Kind').selectOption('Webhook');
    await tab.fill({ Name: 'Tickets', URL: hook.origin });
    await page.getByRole('button', { name: 'Test and Create' }).evaluate((button: any) => {
      button.click();
      button.click();
    });
    await tab.sees(/^whsec_/);
    await tab.press('Done');
    await tab.press('Close for good');
    expect(writes).toHaveLength(1);

    await page.getByRole('button', { name: /^Pause/ }).click();
    await page.getByRole('button', { name: /^Resume/ }).hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await tab.press('Test');
    await tab.toast('A test message was sent');
    expect(writes).toHaveLength(3);
    expect((await user.call('listChannels', {})).channels).toMatchObject([{ name: 'Tickets', paused: true }]);
  });
});
