import { hostOf } from '../../../platform/net/host.js';
import type { Http } from '../../../platform/net/http/client.js';
import { headerValues } from '../../../platform/net/http-message.js';
import { forEachConcurrently } from '../../../shared/support/semaphore.js';
import type { Notebook } from '../../engine/notebook.js';
import type { Part } from '../../engine/part.js';
import type { StepContext } from '../../engine/step.js';
import type { Page } from '../pages/page.js';

const TOPIC = 'pages that gave cookies';
const MAX_PAGES = 200;
const PAGES_AT_ONCE = 8;

/** Cookies are not stored, so a scan notes the first page that gave it each, or that made it sign in. */
export function noteCookiePage({ url, response }: Page, { notes, plan }: StepContext): void {
  // Without the varying part that some names have.
  const names = headerValues(response, 'set-cookie').map((line) => line.replace(/[=\d].*/s, '').slice(0, 12));
  for (const name of plan.identities.length > 0 ? ['', ...names] : names)
    notes.write({ topic: TOPIC, key: `${url.origin} ${name}`, value: url.href }, MAX_PAGES);
}

/** For a resumed scan: some pages are served, and some checks apply, only to a client with cookies. */
export function regainCookies(notes: Notebook, http: Http, part?: Part): Promise<void> {
  const pages = [...notes.on(TOPIC).values()].filter((url) => part?.hasHost(hostOf(url)) ?? true);
  return forEachConcurrently(new Set(pages), PAGES_AT_ONCE, async (url) => {
    // A failure is ignored here, as the units will meet it and report it.
    await http.get(new URL(url), { wantsBody: () => false }).catch(() => {});
  });
}
