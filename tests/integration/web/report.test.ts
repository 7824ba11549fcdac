import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openTab } from '../../support/browser.js';
import { textOfDocx } from '../../support/formats.js';
import { png } from '../../support/images.js';
import { lacks } from '../../support/programs.js';
import { testServer } from '../../support/server.js';
import { refusal, signIn } from './support.js';

test.skipIf(lacks('chromium'))(
  'a report is written beside its preview, and no author loses a text',
  async () => {
    const server = await testServer();
    const [user, tab] = await Promise.all([server.user(), openTab(server.url)]);
    await user.call('addFinding', { title: 'Open door', severity: 'high', location: 'https://shop.test/' });
    await user.call('addFinding', {
      title: 'Loose tile',
      severity: 'low',
      location: 'https://shop.test/roof',
    });
    await signIn(tab, server, user);
    await tab.go('/findings');
    await tab.press('Edit Report');
    const preview = tab.page.getByRole('region', { name: 'Preview' });
    const previews = (text: string) => preview.getByText(text).first().waitFor();
    await previews('2 open findings');

    await tab.fill({ Summary: 'Lock it <img src=//planted.invalid/i>' });
    await previews('Lock it <img');
    await tab.inspect('report-summary');
    await tab.press('Title Page');
    await tab.fill({ Classification: 'Confidential', Client: 'Acme Ltd' });
    await tab.page
      .locator('input[type=file]')
      .setInputFiles({ name: 'logo.png', mimeType: 'image/png', buffer: png(50, 20) });
    await preview.getByAltText('Logo').waitFor();
    await tab.inspect('report-title-page');
    await tab.page.getByRole('tab', { name: 'Findings' }).click();
    await tab.page.getByLabel('Include Loose tile').click();
    await tab.press('Reword Open door');
    await tab.fill({ Title: 'Anyone can walk in' });
    await previews('Anyone can walk in');
    await previews('left 1 open finding out');
    expect(await preview.evaluate((view) => view.scrollTop)).toBeGreaterThan(0);
    await tab.inspect('report-findings');

    // What is typed outlasts a visit to another page, and a colleague's save.
    await tab.press('Scans');
    await tab.page.goBack();
    await user.call('editDraft', { texts: [{ field: 'summary', text: 'Written elsewhere' }] });
    tab.allow(refusal(409, '/draft'));
    await tab.page.getByRole('button', { name: 'Save Report' }).dispatchEvent('click');
    await tab.sees('Someone else has changed the summary');
    await tab.sees('Written elsewhere');
    await tab.inspect('report-conflict');
    expect((await user.call('getDraft', {})).omitted_findings).toEqual([]);
    await tab.press('Keep mine');
    await tab.press('Save Report');
    await tab.toast('Report saved');

    await tab.press('Other formats');
    const [saved] = await Promise.all([tab.page.waitForEvent('download'), tab.press('Word')]);
    const words = await textOfDocx(readFileSync(await saved.path()));
    expect(words).toMatch(/Acme Ltd.*Confidential.*Lock it <img.*Anyone can walk in/);
    expect(words).not.toMatch(/Loose tile|Open door|Written elsewhere/);
  },
);
