import { SESSION_KEY_HEADER } from '../../../src/core/shared/contracts/account.js';
import type { ApiClient, ScanEntry } from '../../../src/index.js';
import type { Tab } from '../../support/browser.js';
import { fileOf, PASSWORD, type TestServer } from '../../support/server.js';

/** Signs a tab in without the form. The next `go` shows the result. Gives the header that its cookies need. */
export async function signIn({ page }: Tab, server: Pick<TestServer, 'url'>, { email }: { email: string }) {
  const response = await page.request.post(`${server.url}/auth/v1/token`, {
    data: { email, password: PASSWORD, cookies: true },
    headers: { origin: new URL(server.url).origin },
  });
  if (!response.ok()) throw new Error(await response.text());
  const key = response.headers()[SESSION_KEY_HEADER]!;
  // Storage can be written only from a page of its origin, and this one runs no script.
  const blank = await page.context().newPage();
  await blank.route('**/*', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
  await blank.goto(server.url);
  const name = `parapet.session-key${new URL(server.url).pathname.replace(/\/$/, '')}`;
  await blank.evaluate(`localStorage.setItem('${name}', '${key}')`);
  await blank.close();
  return { [SESSION_KEY_HEADER]: key };
}

/** Keeps the page's next loads from hearing of changes, for a test of what it does by itself. */
export async function withoutLiveUpdates({ page }: Tab): Promise<void> {
  await page.route('**/api/v1/changes*', (route) => route.fulfill({ body: ':\n\n' }));
}

/** Signs in through the form that the tab shows. */
export async function logIn(tab: Tab, email: string, password = PASSWORD) {
  await tab.fill({ Email: email, Password: password });
  await tab.press('Login');
}

/** For `allow`: Chromium's note of a response with this status from a path. */
export function refusal(status: number, path: string): RegExp {
  return new RegExp(`status of ${status} .* at .*${path}`);
}

/** Imports a report into the user's default project, and gives the import. */
export async function importText(client: ApiClient, text: string, name = 'report.jsonl'): Promise<ScanEntry> {
  return (await client.call('importResults', {}, fileOf(text, name))).scan;
}
