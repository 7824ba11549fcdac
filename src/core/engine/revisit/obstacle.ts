import { redirectOf } from '../../net/http/reply.js';
import { isSameSiteRedirect } from '../../net/scope.js';
import { groupBy } from '../../support/group.js';
import type { Watched } from './watched-http.js';

/**
 * `open`: the check reached the place, and its own outcome stands. `ended`: the place itself is no more.
 * `withdrawn`: it is no longer offered, which alone shows nothing. `barred`: something stood in the way.
 */
export type Way = { is: 'open' } | { is: 'ended' | 'withdrawn' | 'barred'; reason: string };

export interface Circumstances {
  isExposure: boolean;
  /** The check judges pages as they come, so that moving them to HTTPS ends what it found on HTTP. */
  isPassive: boolean;
  shutStatus: number | null;
  /** The path at which the flaw showed. */
  path: string | undefined;
  /** The site's root used to be served. */
  hadRoot: boolean;
  /** Asks for the site's root, which tells one shut page from a site that is shut or down. */
  control(url: URL): Promise<Watched>;
}

const OPEN: Way = { is: 'open' };
// Refusing these is what a mended server does.
const ASKED_ON_PURPOSE = ['TRACE', 'OPTIONS'];

/** Whether a check that found nothing could have found it, judged by the replies that it got. */
export async function wayTo(seen: readonly Watched[], circumstances: Circumstances): Promise<Way> {
  const direct = seen.filter(
    ({ isLanding, reply }) => !isLanding && !ASKED_ON_PURPOSE.includes(methodOf(reply)),
  );
  const own = direct.filter(({ reply }) => !reply.request.isAnonymous);
  // A form's page may be open while the form itself is not.
  // So may other paths, while the one that showed the flaw is not.
  const telling = own.length > 0 ? own : direct;
  const atPath = telling.filter(({ reply }) => reply.url.pathname === circumstances.path);
  const groups = [telling, atPath].flatMap((some) => [
    ...groupBy(some, ({ reply }) => methodOf(reply)).values(),
  ]);
  let way: Way = OPEN;
  for (const group of groups) {
    const next = await judge(group, circumstances);
    if (next.is === 'barred' || next.is === 'withdrawn') return next;
    if (next.is === 'ended') way = next;
  }
  return way;
}

export function blockIn(seen: readonly Watched[]): string | undefined {
  const blocked = seen.find(({ kind }) => kind === 'blocked');
  return blocked && `A block or maintenance page (status ${blocked.reply.status}) came in place of the reply`;
}

async function judge(group: readonly Watched[], circumstances: Circumstances): Promise<Way> {
  const { isExposure, isPassive, shutStatus, control } = circumstances;
  if (group.some(({ kind, reply }) => kind === 'served' || reply.status === shutStatus)) return OPEN;

  const byWeight = ['redirected', 'error', 'sign-in', 'denied', 'moved', 'gone'];
  const [worst] = group.toSorted((a, b) => byWeight.indexOf(a.kind) - byWeight.indexOf(b.kind));
  if (!worst) return OPEN;
  const { kind, reply } = worst;
  const { url, status } = reply;
  const next = redirectOf(reply);

  switch (kind) {
    case 'redirected': {
      const ofRoot = url.pathname === '/' ? undefined : redirectOf((await control(url)).reply);
      const isAllSentThere = ofRoot !== undefined && ofRoot.pathname === next?.pathname;
      return isAllSentThere ? barred(`The whole site redirects to ${ofRoot.pathname}`) : OPEN;
    }
    case 'moved':
      return isPassive && next && isSameSiteRedirect(url, next)
        ? ended(`It now redirects to ${next.origin}`)
        : withdrawn(`It now redirects to ${next?.origin}, where the flaw may live on`);
    case 'gone':
      if (isExposure ? !(await seemsDown(url, circumstances)) : isOpen(await control(url)))
        return ended(`It is gone (${status})`);
      return withdrawn(
        `It answers ${status}, but the site's root is not served either, so the application may be down`,
      );
    case 'error':
      return barred(`The server answered ${status} to every request`);
    default: {
      const how = kind === 'denied' ? `the server answered ${status}` : 'it asks for a sign-in';
      const wantsSignIn = kind === 'sign-in' || status === 401;
      const isSignInLost = wantsSignIn && reply.userHeaders.length > 0;
      if (isSignInLost) return barred(`The sign-in is no longer accepted: ${how}. Give fresh credentials`);
      const isMended =
        isExposure && ((wantsSignIn && reply.request.isAnonymous) || !isShut(await control(url)));
      if (isMended) return ended(`It is no longer served: ${how}`);
      return (reply.userHeaders.length > 0 ? barred : withdrawn)(`Shut out: ${how}`);
    }
  }
}

/** An API may never have had a root, and a root that was a listing is rightly refused or gone. */
async function seemsDown(url: URL, { hadRoot, control }: Circumstances): Promise<boolean> {
  if (!hadRoot || url.pathname === '/') return false;
  return ['gone', 'error', 'blocked'].includes((await control(url)).kind);
}

function isOpen({ kind }: Watched): boolean {
  return kind === 'served' || kind === 'redirected' || kind === 'sign-in';
}

function isShut({ kind }: Watched): boolean {
  return kind !== 'served' && kind !== 'redirected' && kind !== 'gone';
}

function methodOf({ request }: Watched['reply']): string {
  return request.method ?? 'GET';
}

function ended(reason: string): Way {
  return { is: 'ended', reason };
}

function withdrawn(reason: string): Way {
  return { is: 'withdrawn', reason };
}

function barred(reason: string): Way {
  return { is: 'barred', reason };
}
