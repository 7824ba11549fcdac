import { LIMITS } from '../../catalogue/limits.js';
import type { CoverageNote } from '../../engine/step.js';
import type { Page } from './page.js';
import type { Visit } from './visit.js';

const DENIED = [401, 403, 407];
const NOT_SERVED = [429, 502, 503, 504];
const BLOCK_PAGE_TITLE =
  /^(?:just a moment|attention required|access denied|request (?:rejected|blocked))|captcha|verify (?:that )?you are (?:a )?human/i;
const PART_OF_SIGNING_IN = /log.?[io]n|sign.?(?:in|up)|regist|forgot|reset|passw|auth|sso/i;
// A sign-in page that a target redirects to may still link to its terms and its help.
const LINKS_OF_A_SIGN_IN_PAGE = 3;

/** What kept the checks from the page that was asked for, or from all of it. */
export function barrierAt(page: Page, visit: Visit): CoverageNote | undefined {
  const { status, reply, document } = page;
  const isStart = visit.role === 'start';

  if (NOT_SERVED.includes(status) || (isStart && status >= 500)) {
    return {
      status: isStart ? 'partial' : 'failed',
      reason: `The server answered ${status} in place of the page`,
    };
  }
  if (DENIED.includes(status)) {
    const reason = `The server answered ${status}: it blocks the scan or wants a sign-in (see -H)`;
    return { status: isStart ? 'partial' : 'skipped', reason };
  }
  if (
    BLOCK_PAGE_TITLE.test(document.title ?? '') &&
    page.links.filter(({ use }) => use === 'link').length <= LINKS_OF_A_SIGN_IN_PAGE
  ) {
    return { status: isStart ? 'partial' : 'skipped', reason: 'Only a block page was met' };
  }
  if (isStart && isOnlySignIn(page, visit))
    return { status: 'partial', reason: 'Only a sign-in page was met (see -H)' };
  if (reply.cut) return { status: 'partial', reason: reply.cut };
  if (document.isOverfull)
    return { status: 'partial', reason: `Only its first ${LIMITS.linksPerDocument} URLs were read` };
  return undefined;
}

function isOnlySignIn({ forms, links, url }: Page, { redirects }: Visit): boolean {
  if (!forms.some(({ fields }) => fields.some(({ type }) => type === 'password'))) return false;
  const paths = links
    .filter((link) => link.use === 'link' && link.url.origin === url.origin)
    .map((link) => link.url.pathname);
  const asked = new URL(redirects[0] ?? url).pathname;
  const elsewhere = new Set(
    paths.filter((path) => ![url.pathname, asked].includes(path) && !PART_OF_SIGNING_IN.test(path)),
  );
  return elsewhere.size <= (asked === url.pathname ? 0 : LINKS_OF_A_SIGN_IN_PAGE);
}
