import { expect, test } from 'vitest';
import { githubLab } from '../../labs/trackers.js';
import { openTab } from '../../support/browser.js';
import { lacks } from '../../support/programs.js';
import { testServer } from '../../support/server.js';
import { signIn } from './support.js';

test.skipIf(lacks('chromium'))(
  'a finding gets a ticket, and a profile credentials, in the dashboard',
  async () => {
    const [server, lab] = [await testServer({ settings: { allow_list: '127.0.0.1' } }), await githubLab()];
    const [user, tab] = await Promise.all([server.user({ tier: 'Team' }), openTab(server.url)]);
    await user.call('addFinding', { title: 'Open door', severity: 'high', location: 'https://shop.test/' });
    await signIn(tab, server, user);
    await tab.go('/findings');
    await tab.page.getByText('Open door').click();
    await tab.press('Ticket');
    await tab.page.getByText('More settings').click();
    const { repository = '', token = '', api_url = '' } = lab.settings;
    await tab.fill({ Name: 'Backlog', Repository: repository, Token: token, 'API URL': api_url });
    await tab.inspect('tracker-dialog');
    await tab.press('Test and Create');
    await tab.sees('Create a ticket');
    await tab.press('Create');
    await tab.sees('https://github.test/example/shop/issues/1');
    await tab.inspect('finding-with-ticket');
    expect(lab.issues).toHaveLength(1);

    await tab.go('/dashboard?tab=settings');
    await tab.sees('example/shop');
    await tab.press('Add Profile');
    await tab.page.getByRole('combobox', { name: 'Credentials' }).selectOption('new');
    await tab.fill({
      Name: 'Shop',
      Site: 'https://shop.test',
      'Login user': 'scanner',
      'Login password': 'made up',
    });
    await tab.inspect('profile-with-credentials');
    await tab.press('Save Profile');
    await tab.sees(/signs in to https:\/\/shop\.test/);
  },
);
