import { chromium } from 'playwright-core';
import { signIn } from '../integration/web/support.js';
import type { Tab } from '../support/browser.js';
import { showChanges } from '../support/live.js';
import { programPath } from '../support/programs.js';
import { atEnd } from '../support/resources.js';
import { DATABASES, installation, serverProcess, type TestServer, withServerAt } from '../support/server.js';
import { addLimit } from './table.js';

const GOAL_MS = 2000;

/** How long each change takes to reach an open page. On PostgreSQL it is made at a second server. */
export async function benchLive(): Promise<void> {
  const browser = await chromium.launch({
    executablePath: programPath('chromium'),
    args: ['--disable-quic', '--disable-gpu', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  atEnd(() => browser.close());
  for (const { engine, url } of DATABASES) {
    const databaseUrl = await url();
    const base = await installation({ databaseUrl });
    const start = async () =>
      (await serverProcess(base.home, undefined, { PARAPET_DATABASE_URL: databaseUrl })).url;
    const server = withServerAt(base, await start()) as TestServer;
    const otherUrl = databaseUrl ? await start() : server.url;
    const [member, page] = [await server.user(), await (await browser.newContext()).newPage()];
    await signIn({ page } as Tab, server, member);
    const onShown = (change: string, ms: number) => addLimit(`${change}, ${engine}`, ms, GOAL_MS, ' ms');
    await showChanges({ page, member, server, otherUrl, databaseUrl, onShown });
    await page.close();
  }
}
