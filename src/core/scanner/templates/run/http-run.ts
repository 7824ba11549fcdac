import { CookieStore } from '../../../platform/net/http/cookies.js';
import { followRedirects } from '../../../platform/net/http/redirects.js';
import type { HttpRequest, HttpResponse } from '../../../platform/net/http-message.js';
import { hasSafeMethod } from '../../../platform/net/writes/effect.js';
import { writtenHrefOf, writtenPathOf } from '../../../platform/net/written-url.js';
import { MEBIBYTE } from '../../../shared/catalogue/units.js';
import type { Confidence } from '../../../shared/contracts/finding.js';
import { ANONYMOUS } from '../../../shared/contracts/sign-in.js';
import { REDACTED } from '../../../shared/redaction/redact.js';
import { truncate } from '../../../shared/support/text.js';
import type { Detection } from '../../engine/check.js';
import type { Unit } from '../../engine/step.js';
import { type EvidenceResponse, evidenceOf } from '../../web/pages/evidence.js';
import type { Requester } from '../../web/probing/requester.js';
import { hazardIn } from '../format/harm.js';
import type { HttpBlock } from '../format/http-block.js';
import { STAND_INS } from '../format/rehearse.js';
import { rewritten } from '../format/spell-request.js';
import { namesReadBy } from '../format/template.js';
import { type Lookup, Unsupported } from '../language/values.js';
import { isRemark, type Signature } from '../signature.js';
import { controlOf } from './control.js';
import type { Match } from './execution.js';
import type { Listening } from './listening.js';
import { fieldsOf } from './response-fields.js';
import type { SharedRequests } from './shared-requests.js';

const MAX_BYTES = MEBIBYTE;
/** Long enough, and neither a path nor the name of a file. */
const MAY_BE_SECRET = /^(?!\/|https?:|.*\.[a-z]{2,5}$).{12}/s;
const NO_BODY = Buffer.alloc(0);

/** What the templates of one folder have in common. */
export interface Site {
  folder: URL;
  unit: Unit;
  requester: Requester;
  shared: SharedRequests;
  /** The name that controls ask for. */
  madeUp: string;
  as: HttpRequest['as'];
}

/** One request as the template spells it, with its redirects. */
export interface Exchange {
  request: HttpRequest;
  block: HttpBlock;
  first: HttpResponse;
  last: HttpResponse;
  views: Lookup[];
}

interface Round {
  round?: 'repeat';
  isControl?: boolean;
  unmask?(text: string): string;
  listening?: Listening;
}

/** Sends one template's requests, and tests its matches. */
export class HttpRun {
  private readonly cookies = new CookieStore();

  constructor(
    private readonly signature: Signature,
    private readonly site: Site,
    private readonly listening?: Listening,
  ) {}

  async send(spelled: HttpRequest, block: HttpBlock): Promise<Exchange> {
    const { source, isWrite, template } = this.signature;
    const hazard = source !== 'built-in' && hazardIn(this.withStandIns(spelled));
    if (hazard) throw new Unsupported(hazard);

    // Alternative paths do not build on one another, and without cookies they can be shared.
    const carriesCookies = (block.isRaw || template.http.length > 1) && !block['disable-cookie'];
    const request: HttpRequest = {
      ...(carriesCookies ? this.withCookies(spelled) : spelled),
      as: this.site.as,
      sign: isWrite ? 'template' : undefined,
    };
    return this.exchange(request, block, { listening: this.listening });
  }

  /** Undefined if the match is a catch-all's, or of something that only the scan's credentials open. */
  async prove(exchange: Exchange, match: Match): Promise<Detection | undefined> {
    const { request, block, last } = exchange;
    const { folder, madeUp, unit } = this.site;
    const { isFeature, isVolatile } = this.signature;
    const needsSignIn = await this.needsSignIn(exchange, match);
    if (needsSignIn && (isFeature || !(await this.isSiteClosed(exchange)))) return undefined;

    const exhibits: [EvidenceResponse, ...EvidenceResponse[]] = [
      {
        response: this.masked(last, match),
        excerpt: [...match.lines, ...(this.listening?.lines ?? [])].join('\n'),
      },
    ];
    const control = controlOf(request.url, folder, madeUp, isRemark(this.signature));
    if (control) {
      const listening = await this.listening?.another();
      const varied = { ...request, url: control.url, original: request };
      const sent = listening ? rewritten(varied, listening.inPlaceOfFirst) : varied;
      const other = await this.exchange(sent, block, { isControl: true, unmask: control.unmask, listening });
      if (await match.holdsFor(other.views)) return undefined;
      exhibits.push({ response: this.masked(other.last, match), excerpt: 'The control does not match.' });
    }

    const isSentOnce = this.listening !== undefined || !hasSafeMethod(request);
    const isRepeated =
      !isSentOnce && (await match.holdsFor((await this.exchange(request, block, { round: 'repeat' })).views));
    const { request: shown } = this.masked({ ...last, request }, match);
    const summary = [
      `${truncate(writtenPathOf(shown.url), 200)} matched`,
      isSentOnce ? '' : isRepeated ? ' twice' : ' in one of two requests',
      control ? `, and ${control.saying} did not.` : '.',
      needsSignIn ? ' The whole site needs a sign-in, and serves this to whoever has one.' : '',
    ].join('');
    const call = this.listening?.call;
    return {
      location: writtenHrefOf(shown.url),
      cause: isVolatile ? folder.href : undefined,
      ordinary: exchange.first,
      call,
      confidence: confidenceOf(block, control !== undefined && (isRepeated || call !== undefined)),
      evidence: evidenceOf(summary, exhibits, unit.redactor),
    };
  }

  /** Whether the file is served only with the scan's credentials. A user's template may be meant to run with them. */
  private async needsSignIn({ request, block }: Exchange, match: Match): Promise<boolean> {
    const { source } = this.signature;
    if (request.as === ANONYMOUS || source !== 'built-in' || !this.site.unit.http.hasIdentity(request.url))
      return false;
    return !(await match.holdsFor((await this.exchange({ ...request, as: ANONYMOUS }, block, {})).views));
  }

  /** Whether the whole site needs sign-in, as a staging site may. Then nobody chose to protect this file. */
  private async isSiteClosed({ request, block }: Exchange): Promise<boolean> {
    const root = new URL('/', request.url);
    if (this.site.requester.objectionTo(root)) return true;
    const { first: atRoot } = await this.exchange({ ...request, url: root, as: ANONYMOUS }, block, {});
    const { first: atFile } = await this.exchange({ ...request, as: ANONYMOUS }, block, {});
    return atRoot.status >= 300 && atRoot.status !== 404 && atRoot.status === atFile.status;
  }

  private async exchange(request: HttpRequest, block: HttpBlock, round: Round): Promise<Exchange> {
    const { shared, requester } = this.site;
    const isBuiltIn = this.signature.source === 'built-in';
    const firstBytes = Math.min(block['max-size'] || MAX_BYTES, MAX_BYTES);
    const options = { round: round.round, isControl: round.isControl, firstBytes, usesRange: isBuiltIn };
    const template = this.signature.check.id;
    const chain: HttpResponse[] = [];
    const send = async (next: HttpRequest, redirected: boolean): Promise<HttpResponse> => {
      // Built-in signatures are guesses, and no redirect is worth a write.
      const response = await shared.send(next, { ...options, isGuess: isBuiltIn || redirected, template });
      if (!round.isControl && !isBuiltIn) this.cookies.keep(response);
      chain.unshift(response);
      return response;
    };
    const first = await send(request, false);
    const last = await followRedirects(first, {
      maxHops: block.maxRedirects,
      mayFollow: (next) => next.origin === request.url.origin && !requester.objectionTo(next),
      send: (url) => {
        const hop = { method: 'GET', url, headers: request.headers, as: request.as };
        // A site that sends a visitor round again wants its cookie back.
        return send(chain.some((seen) => seen.url.href === url.href) ? this.withCookies(hop) : hop, true);
      },
    });

    const views = chain.map((response, at) =>
      fieldsOf(at === 0 ? response : { ...response, body: NO_BODY }, round.unmask),
    );
    return { request, block, first, last, views: (await round.listening?.withCalls(views, block)) ?? views };
  }

  /** For the evidence. A token that one response gave to the next request is a secret, and so is a cookie. */
  private masked(response: HttpResponse, { learned }: Match): HttpResponse {
    const { request } = response;
    const cookies = this.cookies.keptFor(request.url).map(({ value }) => value);
    const secrets = [...learned, ...cookies].filter((value) => MAY_BE_SECRET.test(value));
    if (secrets.length === 0) return response;
    const mask = (text: string): string =>
      secrets.reduce((rest, one) => rest.replaceAll(one, REDACTED), text);
    return { ...response, request: rewritten(request, mask) };
  }

  /** A signed-in request has the session's cookies. */
  private withCookies(request: HttpRequest): HttpRequest {
    const { url, headers } = request;
    const isSignedIn = this.site.as !== ANONYMOUS && this.site.unit.http.isSignedIn(url);
    const cookie = isSignedIn ? undefined : this.cookies.headerFor(url, headers?.cookie);
    return cookie ? { ...request, headers: { ...headers, cookie } } : request;
  }

  /** The request as it would be vetted, had its values been known. */
  private withStandIns(request: HttpRequest): HttpRequest {
    const { hostname } = this.site.folder;
    return rewritten(request, (text) =>
      (this.listening?.withStandIn(text) ?? text).replaceAll(hostname, STAND_INS.host),
    );
  }
}

function confidenceOf(block: HttpBlock, isShown: boolean): Confidence {
  const comparesVersions = [...namesReadBy(block)].some((name) => /^compare_?versions$/.test(name));
  if (comparesVersions) return 'possible';
  return isShown ? 'confirmed' : 'likely';
}
