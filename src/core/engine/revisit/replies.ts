import type { Evidence } from '../../contracts/finding.js';
import { BLOCK_PAGE_TITLE, DENIED, leadsToSignIn, NOT_SERVED, SIGN_IN_PATH } from '../../net/http/doors.js';
import { type HttpReply, redirectOf } from '../../net/http/reply.js';

const READ_BYTES = 64 * 1024;
const SHORT_PAGE_BYTES = 600;
const GONE = [404, 405, 410];

const BLOCK_WORDS =
  /(?:request|url|you|access|ip)\b[^.<>]{0,30}\b(?:blocked|rejected)|blocked by|application firewall|\bwaf\b|mod_?security|checking your browser|(?:under|for|scheduled) maintenance|maintenance mode|be (?:right )?back soon|too many requests/i;
const HEADING = /<(?:title|h1)\b[^<>]{0,200}>([^<>]{0,200})/gi;
const PASSWORD_FIELD = /<input\b[^<>]{0,500}type\s*=\s*["']?password/gi;

/** What came of a request, as far as a retest's trust in it goes. */
export type ReplyKind =
  /** The application dealt with it, if only by finding fault with its values. */
  'served' | 'blocked' | 'denied' | 'sign-in' | 'error' | 'gone' | 'redirected' | 'moved';

/** @param isSignedIn The request carried credentials, so that a sign-in form is out of place. */
export function kindOf(reply: HttpReply, isSignedIn: boolean): ReplyKind {
  const { status, url, request } = reply;
  const text = reply.body.toString('latin1', 0, READ_BYTES);
  if (NOT_SERVED.includes(status) || isBlockPage(status, text)) return 'blocked';
  if (DENIED.includes(status)) return 'denied';
  if (GONE.includes(status)) return 'gone';
  if (status >= 500) return 'error';

  const isSigningIn = SIGN_IN_PATH.test(url.pathname) || /pass|pwd/i.test(request.body ?? '');
  const next = redirectOf(reply);
  if (next) {
    if (leadsToSignIn(next.href) && !isSigningIn) return 'sign-in';
    if (next.origin !== url.origin) return 'moved';
    return request.method === undefined || request.method === 'GET' ? 'redirected' : 'served';
  }
  const expectsContent = isSignedIn || url.search !== '' || request.body !== undefined;
  return expectsContent && !isSigningIn && isSignInForm(text, isSignedIn) ? 'sign-in' : 'served';
}

/** The status, if a flaw showed on nothing but errors and refusals. Meeting those again is then no obstacle. */
export function shutStatusIn({ exchanges }: Evidence): number | null {
  const statuses = exchanges.map(({ response }) => {
    const status = Number(/^HTTP\/1\.1 (\d+)/.exec(response)?.[1]);
    const location = /^location: (.*)/m.exec(response)?.[1] ?? '';
    return status >= 400 || (status >= 300 && leadsToSignIn(location)) ? status : null;
  });
  return statuses.includes(null) ? null : (statuses[0] ?? null);
}

function headingsOf(text: string): string[] {
  return [...text.matchAll(HEADING)].map(([, heading = '']) => heading.trim());
}

function isBlockPage(status: number, text: string): boolean {
  // A 400 that says "rejected" is the application's own validation.
  if (status === 400 || status === 422) return false;
  const headings = headingsOf(text);
  const telling = status >= 400 || text.length < SHORT_PAGE_BYTES ? [text] : headings;
  // With 403, "Access denied" is only what any server calls it.
  const titles = headings.filter((heading) => !(DENIED.includes(status) && /^access denied$/i.test(heading)));
  return (
    telling.some((part) => BLOCK_WORDS.test(part)) || titles.some((title) => BLOCK_PAGE_TITLE.test(title))
  );
}

function isSignInForm(text: string, isSignedIn: boolean): boolean {
  if (text.match(PASSWORD_FIELD)?.length !== 1 || /log.?out|sign.?out/i.test(text)) return false;
  // To a stranger, many sites show the form beside every page.
  return isSignedIn || headingsOf(text).some((heading) => /log.?[io]n|sign.?in/i.test(heading));
}
