import { refusalOf } from '../../../platform/net/errors.js';
import { destinationOf } from '../../../platform/net/host.js';
import type { HttpRequest } from '../../../platform/net/http-message.js';
import { queryOf } from '../../../platform/net/query.js';
import type { Denial } from '../../../platform/net/scope.js';
import { nameOf } from '../../../platform/net/writes/describe.js';
import { hasSafeMethod } from '../../../platform/net/writes/effect.js';
import { isToken } from '../../../platform/net/writes/parameters.js';
import { mayLoadWithPage, WithheldError } from '../../../platform/net/writes/policy.js';
import type { Parameter } from '../../../shared/contracts/observations.js';
import { ownTurn } from '../../../shared/support/abort.js';
import type { CoverageNote, Unit } from '../../engine/step.js';
import { MASK, maskCredentials } from '../../secrets/credentials.js';
import { hashOf } from '../classifier/sketch.js';
import { isListing } from '../pages/listing.js';
import type { Page, PageForm } from '../pages/page.js';
import { shapeOf, shapeOfPart } from '../pages/shape.js';
import { offer } from '../probing/offer.js';
import { templateOfScriptedLink, templatesOfForm } from '../requests/from-pages.js';
import { noteLinks } from '../requests/link-signs.js';
import type { RequestTemplate } from '../requests/request-template.js';
import { siteMapOf } from '../site-map/site-map.js';
import { isBlocked } from './block-page.js';
import { candidateOf, isRequired, type Visit, visitOf } from './visit.js';

const LINKS_A_TURN = 2000;

export function denialFor(reason: string): Denial {
  return { reason, allowWith: null, planned: true };
}

export function sampledNote(url: URL): CoverageNote {
  const reason =
    'Deduplicated: the URLs like these gave pages of one structure, so the crawl requests only a sample';
  return { status: 'skipped', place: topFolderOf(url), reason };
}

export function deadEndNote(url: URL): CoverageNote {
  const reason =
    'Deduplicated: the crawl follows the links and forms of only a few not-found pages of one structure';
  return { status: 'skipped', place: `${topFolderOf(url)} (not found)`, reason };
}

/** One line of coverage for each top folder stands for all the URLs in it that were passed over. */
function topFolderOf({ origin, pathname }: URL): string {
  const [, folder = ''] = /^(\/[^/]*)\/./.exec(pathname) ?? [];
  return `${origin}${shapeOfPart(folder)}/…`;
}

export function queryParameters(url: URL): Parameter[] {
  return [...new Set(queryOf(url).keys())].map((name) => ({ name, in: 'query', type: null }));
}

/** Decides which of a page's links and forms are followed, and records the rest. */
export class Frontier {
  private readonly foundOn: string;
  private readonly handled = new Set<string>();
  private readonly isSignedIn: boolean;

  constructor(
    private readonly page: Page,
    private readonly visit: Visit,
    private readonly unit: Unit,
    private readonly enqueue: (visit: Visit) => void,
  ) {
    this.foundOn = page.url.href;
    this.handled.add(page.url.href);
    this.isSignedIn = unit.http.hasIdentity(page.url);
  }

  followAll(): void {
    for (const _ of this.turns());
  }

  /** A large sitemap would otherwise hold up Ctrl-C, the heartbeat and the watch on memory for seconds. */
  async followInTurns(): Promise<void> {
    for (const _ of this.turns()) await ownTurn(this.unit.signal);
  }

  private *turns(): Generator<void> {
    const { page, unit } = this;
    noteLinks(page, unit.gate.links, this.isSignedIn);
    const canRecheck = page.isSuccess && !isBlocked(page);
    const listing = isListing(page) ? (this.visit.listingRoot ?? this.foundOn) : null;
    for (const [index, link] of page.links.entries()) {
      if ((index + 1) % LINKS_A_TURN === 0) yield;
      const { url, use, isSitemap = false } = link;
      if (link.scripted) {
        if (!unit.scope.check(destinationOf(url)))
          offer(templateOfScriptedLink(link, page), this.foundOn, unit);
        continue;
      }
      const listingRoot =
        listing !== null && url.href.startsWith(listing.replace(/\?.*/, '')) ? listing : null;
      // The pages of a sitemap are as near to the start as the sitemap is.
      const depth = this.visit.role === 'guess' || this.visit.isSitemap ? 1 : this.visit.depth + 1;
      const loading = use === 'active' || use === 'passive' ? { loadsWithPage: true } : {};
      this.follow(url, {
        depth,
        listingRoot,
        isSitemap,
        canRecheck,
        ...loading,
        headers: link.headers,
        slot: link.slot && hashOf(link.slot),
        isMention: use === 'mention' || undefined,
        isMedia: use === 'passive' || undefined,
      });
    }
    for (const form of page.forms) this.followForm(form);
  }

  /** Gives the reason if the URL is not followed. */
  follow(url: URL, how: Partial<Visit>): Denial | undefined {
    if (this.handled.has(url.href) && !how.redirects) return undefined;
    this.handled.add(url.href);

    const { masked } = maskCredentials(url.href);
    if (masked !== url.href) {
      const withheld = denialFor('The URL holds a credential');
      this.leaveAlone(new URL(masked.replace(new RegExp(`${MASK}+`, 'g'), 'redacted')), withheld);
      return withheld;
    }
    const outside = this.unit.scope.check(destinationOf(url));
    if (outside) {
      this.leaveAlone(url, outside);
      return outside;
    }

    const isPage = this.unit.gate.links.isPage(url);
    const { withheld } = this.unit.http.classify({ url });
    if (withheld && !(how.loadsWithPage && mayLoadWithPage(withheld.code, this.isSignedIn))) {
      this.unit.withhold({ ...withheld, found_on: this.foundOn });
      return new WithheldError(withheld).denial;
    }
    // Another page may have cast a doubt on it, which this one has lifted.
    if (isPage && !withheld) this.unit.unwithhold(nameOf({ url }).id);
    const visit = visitOf(url.href, 'found', { foundOn: this.foundOn, ...how, isPage: isPage || undefined });
    if (isRequired(visit) || !siteMapOf(url, this.unit).isRedundant(candidateOf(visit))) this.enqueue(visit);
    else this.unit.cover(sampledNote(url));
    return undefined;
  }

  private leaveAlone(url: URL, denial: Denial): void {
    this.unit.observe({ kind: 'refusal', data: refusalOf(url.href, denial, this.foundOn) });
    // What is out of scope is no part of the scan, and so of its coverage.
    if (denial.planned && denial.allowWith === null) this.skip(url, denial.reason);
  }

  private followForm(form: PageForm): void {
    const { page, unit } = this;
    const { action, method } = form;
    if (method === 'SCRIPT' || method === 'DIALOG') return;
    const found = { parameters: parametersOf(form, page), method, found_on: this.foundOn };
    unit.observe({
      kind: 'form',
      data: { ...found, action: action.href, enctype: page.quote(form.enctype, 100) },
    });
    if (unit.scope.check(destinationOf(action))) {
      this.follow(action, {});
      return;
    }

    const unsent = {
      kind: 'url',
      data: { ...found, url: action.href, status: null, content_type: null },
    } as const;
    const templates = templatesOfForm(form, page, {
      isSignedIn: this.isSignedIn,
      isSignInPage: this.isSignInPage(),
    });
    if (hasSafeMethod(form)) {
      // A link may yet lead to the same URL, and its response then takes this entry's place.
      if (!templates.map((one) => this.followGetForm(one)).includes(true)) unit.observeProvisionally(unsent);
      return;
    }
    unit.observe(unsent);
    // Sent without some of its fields, it could blank them.
    if (form.isCut || page.response.cut !== null)
      this.skip(action, 'The form is too large to be sent back whole');
    else for (const template of templates) offer(template, this.foundOn, unit);
  }

  /** Says whether it is sent. */
  private followGetForm({ url: href, hazard, headers }: RequestTemplate): boolean {
    const url = new URL(href);
    const sign = this.unit.plan.submitsForms ? hazard : 'form';
    const request: HttpRequest = { url, sign: sign ?? undefined };
    const withheld = sign ? this.unit.http.classify(request).withheld : undefined;
    if (hazard && url.href !== this.foundOn) this.unit.gate.links.noteDoubt(url, hazard);
    if (!hazard) this.unit.gate.links.notePlainLink(url);
    if (withheld) this.unit.withhold({ ...withheld, found_on: this.foundOn });
    const slot = hashOf([...queryOf(url).keys()].join());
    const needsItsPage = hazard !== null || [...queryOf(url)].some(isToken);
    const form = needsItsPage ? { sign: this.unit.http.classify({ url }).write ? hazard : null } : undefined;
    const own = Object.keys(headers).length > 0 ? headers : undefined;
    return !withheld && !this.follow(url, { depth: this.visit.depth + 1, slot, form, headers: own });
  }

  /** It is where the user signs in, or where a page sent an anonymous user. */
  private isSignInPage(): boolean {
    const { page, visit, unit } = this;
    const passwordForms = page.forms.filter(({ fields }) => fields.some(({ type }) => type === 'password'));
    // Any page may move. A sign-in page replaces the root, or has a parameter with the path to return to.
    const wasLedHere = visit.redirects.some((href) => {
      const { pathname } = new URL(href);
      const leadsBack = [...queryOf(page.url).values()].some((value) => value.includes(pathname));
      return pathname !== page.url.pathname && (pathname === '/' || leadsBack);
    });
    return (
      passwordForms.length === 1 && (wasLedHere || unit.plan.identities[0]?.login?.url === page.url.href)
    );
  }

  private skip(url: URL, reason: string): void {
    // A secret that has been rewritten into a URL shape can no longer be recognised and removed.
    const holdsSecret = this.unit.redactor.removeKnown(url.href) !== url.href;
    this.unit.cover({ status: 'skipped', place: holdsSecret ? url.href : shapeOf(url), reason });
  }
}

function parametersOf({ fields, method, action }: PageForm, page: Page): Parameter[] {
  const byName = new Map(fields.filter(({ name }) => name !== '').map(({ name, type }) => [name, type]));
  const own = [...byName].map(
    ([name, type]): Parameter => ({
      name: page.quote(name),
      in: method === 'GET' ? 'query' : 'body',
      type: page.quote(type, 20),
    }),
  );
  return method === 'GET' ? own : [...queryParameters(action), ...own];
}

/** Whether a URL is in scope. One that is not is listed in the report. */
export function isInScope(url: URL, foundOn: string | null, unit: Unit): boolean {
  const denial = unit.scope.check(destinationOf(url));
  if (denial) unit.observe({ kind: 'refusal', data: refusalOf(url.href, denial, foundOn) });
  return !denial;
}
