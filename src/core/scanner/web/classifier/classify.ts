import { type HttpResponse, type ResponseHead, redirectOf } from '../../../platform/net/http-message.js';
import { isSamePage } from './compare.js';
import { type Profile, profileOf } from './profile.js';

const BUSY = [429, 502, 503, 504];
const GONE = [404, 405, 410];
const WANTS_CREDENTIALS = [401, 407];
/** 419 is how Laravel refuses a CSRF token. */
const REFUSED = [403, 406, 419];
const READ_FOR_SIGNS = 64 * 1024;
/** A block page may still link to a little else. */
export const FEW_LINKS = 3;

// These two patterns can only mark a response as suspect. A response that matches neither is not trusted for that.
const BLOCK_PAGE_TITLE =
  /^(?:just a moment|attention required|access denied|request (?:rejected|blocked))|captcha|verify (?:that )?you are (?:a )?human/i;
export const SIGN_IN_PATH = /(?:^|[/_.-])(?:log.?[io]n|sign.?in|sso|authorize)(?:$|[/_.;?-])/i;

export type ResponseClass = 'application' | 'not-found' | 'sign-in-wall' | 'filter' | 'outage' | 'unknown';

const CLASSES = {
  served: 'application',
  redirect: 'application',
  /** The application found fault with the request. */
  rejected: 'application',
  missing: 'not-found',
  'catch-all': 'not-found',
  unauthenticated: 'sign-in-wall',
  'sign-in-redirect': 'sign-in-wall',
  'sign-in-form': 'sign-in-wall',
  refused: 'filter',
  'block-page': 'filter',
  busy: 'outage',
  'server-error': 'outage',
  moved: 'unknown',
} as const satisfies Record<string, ResponseClass>;
export type ResponseCode = keyof typeof CLASSES;

export interface Classification {
  is: ResponseClass;
  code: ResponseCode;
  /** For a sentence about the request, as in "Access denied: the server answered 403". */
  reason: string;
}

/** What the scan has seen of the origin, or asked it as a control. */
export interface References {
  /** The response to a made-up path. */
  notFound?: HttpResponse | undefined;
  /** What an anonymous user gets for a page that needs a sign-in. */
  wall?: HttpResponse | undefined;
  /** The request was for more than a sign-in form, so one in its place is a sign-in wall. */
  expectsContent?: boolean;
}

/** Says what a response is. Whether it is still the page that it once was is for `resemblanceOf`. */
export function classify(response: HttpResponse, references: References = {}): Classification {
  const code = codeOf(response, references);
  return { is: CLASSES[code], code, reason: reasonOf(code, response) };
}

/** The application itself answered, and with success. */
export function isSuccess({ code }: Classification): boolean {
  return code === 'served' || code === 'redirect';
}

/** The server was too busy or broken to say what is there. The status alone shows this. */
export function isBusy({ status }: ResponseHead): boolean {
  return BUSY.includes(status);
}

function codeOf(response: HttpResponse, { notFound, wall, expectsContent }: References): ResponseCode {
  const { status, url, request } = response;
  if (isBusy(response)) return 'busy';
  if (WANTS_CREDENTIALS.includes(status)) return 'unauthenticated';
  if (REFUSED.includes(status)) return 'refused';
  if (GONE.includes(status)) return 'missing';
  if (status >= 500) return 'server-error';

  const next = redirectOf(response);
  const isSigningIn = request.purpose === 'sign-in form' || SIGN_IN_PATH.test(request.url.pathname);
  const wallsAt = wall && redirectOf(wall)?.pathname;
  const endsAt = (next ?? url).pathname;
  const isSentAway = next !== undefined || response.isLanding === true;
  if (isSentAway && !isSigningIn && (SIGN_IN_PATH.test(endsAt) || endsAt === wallsAt))
    return 'sign-in-redirect';
  if (next && next.origin !== url.origin) return 'moved';
  if (wall && !wallsAt && !isSigningIn && isAbout(response, wall) && isSamePage(response, wall))
    return 'sign-in-form';
  if (notFound && isSamePage(response, notFound)) return 'catch-all';
  if (status >= 400) return 'rejected';
  if (next) return 'redirect';

  const profile = mayBeBlocked(response, expectsContent && !isSigningIn) ? profileOf(response) : undefined;
  if (profile && BLOCK_PAGE_TITLE.test(profile.title) && profile.links <= FEW_LINKS) return 'block-page';
  return profile && expectsContent && !isSigningIn && isOnlySignIn(profile) ? 'sign-in-form' : 'served';
}

/** A cheap test that avoids parsing most responses. */
function mayBeBlocked({ body }: HttpResponse, checksPasswords = false): boolean {
  const start = body.toString('latin1', 0, READ_FOR_SIGNS);
  const title = /<title[^<>]{0,200}>\s*([^<>]{0,200})/i.exec(start)?.[1] ?? '';
  return BLOCK_PAGE_TITLE.test(title) || (checksPasswords && /password/i.test(start));
}

/** Many sites show the form beside every page. A sign-in wall has little else. */
function isOnlySignIn({ passwordField, words }: Profile): boolean {
  return passwordField !== undefined && words <= 60;
}

function isAbout(a: HttpResponse, b: HttpResponse): boolean {
  return Math.abs(a.body.length - b.body.length) <= 500 + b.body.length / 4;
}

function reasonOf(code: ResponseCode, response: HttpResponse): string {
  switch (code) {
    case 'catch-all':
      return 'a made-up path gets the same page';
    case 'sign-in-redirect':
      return 'it redirects to a sign-in page';
    case 'sign-in-form':
      return 'it asks for a sign-in';
    case 'block-page':
      return 'it is a block page';
    case 'moved':
    case 'redirect':
      return `it redirects to ${redirectOf(response)?.href.replace(/\?.*/s, '')}`;
    default:
      return `the server answered ${response.status}`;
  }
}
