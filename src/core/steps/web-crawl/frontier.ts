import { LIMITS } from '../../catalogue/limits.js';
import type { Parameter } from '../../contracts/observations.js';
import type { Unit, Workplace } from '../../engine/step.js';
import { refusalOf } from '../../net/errors.js';
import { destinationOf } from '../../net/host.js';
import type { Denial } from '../../net/scope.js';
import { MASK, maskCredentials } from '../js-scan/find/credentials.js';
import { isShut } from './barrier.js';
import { isListing } from './checks/directory-listing.js';
import { CHANGES_DATA, hazardOfLabels, hazardOfUrl, SIGNS_OUT } from './hazards.js';
import { operationOfForm } from './operations.js';
import type { Link, Page, PageForm } from './page.js';
import { shapeOf } from './shape.js';
import { type Visit, visitOf } from './visit.js';

const TYPED_IN = new Map([
  ['text', 'test'],
  ['search', 'test'],
  ['textarea', 'test'],
  ['number', '1'],
  ['checkbox', 'on'],
]);

// A link that one page labels "Sign out" is just as dangerous where a script or a sitemap names it bare.
const LABELLED_HAZARDS = 'labelled hazards';

/** Why a URL is to be left alone, by its own words or by what any page of this scan has called it. */
export function hazardOf(url: URL, { notes }: Workplace): string | undefined {
  return notes.on(LABELLED_HAZARDS).get(url.href) ?? hazardOfUrl(url);
}

export function denialFor(hazard: string): Denial {
  return { reason: hazard, allowWith: null, planned: true };
}

export function queryParameters(url: URL): Parameter[] {
  return [...new Set(url.searchParams.keys())].map((name) => ({ name, in: 'query', type: null }));
}

/** Decides which of a page's links and forms are followed, and records the rest. */
export class Frontier {
  private readonly foundOn: string;
  private readonly handled = new Set<string>();

  constructor(
    private readonly page: Page,
    private readonly visit: Visit,
    private readonly unit: Unit,
    private readonly enqueue: (visit: Visit) => void,
  ) {
    this.foundOn = page.url.href;
    this.handled.add(page.url.href);
  }

  followAll(): void {
    for (const link of this.page.links) this.noteLabels(link);
    const canRecheck = this.page.isSuccess && !isShut(this.page);
    const listing = isListing(this.page) ? (this.visit.listingRoot ?? this.foundOn) : null;
    for (const { url, isSitemap = false, usesOtherMethod } of this.page.links) {
      if (usesOtherMethod) continue;
      const listingRoot =
        listing !== null && url.href.startsWith(listing.replace(/\?.*/, '')) ? listing : null;
      // The pages of a sitemap are as near to the start as the sitemap is.
      const depth = this.visit.role === 'guess' || this.visit.isSitemap ? 1 : this.visit.depth + 1;
      this.follow(url, { depth, listingRoot, isSitemap, canRecheck });
    }
    for (const { url, usesOtherMethod } of this.page.links) {
      if (usesOtherMethod && !this.handled.has(url.href)) this.leaveAlone(url, denialFor(CHANGES_DATA));
    }
    for (const form of this.page.forms) this.followForm(form);
  }

  /** Gives the reason if the URL is not followed. */
  follow(url: URL, how: Partial<Visit>): Denial | undefined {
    if (this.handled.has(url.href) && !how.redirects) return undefined;
    this.handled.add(url.href);

    const { masked } = maskCredentials(url.href);
    if (masked !== url.href) {
      const withheld = denialFor('It holds a credential');
      this.leaveAlone(new URL(masked.replace(new RegExp(`${MASK}+`, 'g'), 'redacted')), withheld);
      return withheld;
    }
    const outside = this.unit.scope.check(destinationOf(url));
    const hazard = outside ? undefined : hazardOf(url, this.unit);
    const denial = hazard === undefined ? outside : denialFor(hazard);
    if (denial) this.leaveAlone(url, denial);
    else this.enqueue(visitOf(url.href, 'found', { foundOn: this.foundOn, ...how }));
    return denial;
  }

  private leaveAlone(url: URL, denial: Denial): void {
    this.unit.observe({ kind: 'refusal', data: refusalOf(url.href, denial, this.foundOn) });
    // What is out of scope is no part of the scan, and so of its coverage.
    if (denial.planned && denial.allowWith === null) this.skip(url, denial.reason);
  }

  private noteLabels({ url, labels, asksFirst, usesOtherMethod }: Link): void {
    if (!labels || url.href === this.foundOn) return;
    const hazard = hazardOfLabels(labels, url) ?? (asksFirst ? CHANGES_DATA : undefined);
    // DELETE /posts/1 says nothing against a plain link to /posts/1.
    if (usesOtherMethod && hazard !== SIGNS_OUT) return;
    if (hazard)
      this.unit.notes.write(
        { topic: LABELLED_HAZARDS, key: url.href, value: hazard },
        LIMITS.urlsPerDocument,
      );
  }

  private followForm(form: PageForm): void {
    const { action, method } = form;
    if (method === 'SCRIPT' || method === 'DIALOG') return;
    const parameters = parametersOf(form, this.page);
    const found = { parameters, method, found_on: this.foundOn };
    this.unit.observe({
      kind: 'form',
      data: { ...found, action: action.href, enctype: this.page.quote(form.enctype, 100) },
    });
    if (this.unit.scope.check(destinationOf(action))) {
      this.follow(action, {});
      return;
    }

    const reason = method === 'GET' ? this.reasonNotToSubmit(form) : undefined;
    if (method === 'GET' && reason === undefined) {
      this.follow(submitted(form), { depth: this.visit.depth + 1 });
      return;
    }
    const unsent = {
      kind: 'url',
      data: { ...found, url: action.href, status: null, content_type: null },
    } as const;
    if (reason === undefined) {
      this.unit.observe(unsent);
      this.unit.share({
        kind: 'operation',
        data: operationOfForm(form, this.page, this.unit.plan.login !== null),
      });
    } else {
      // A link may yet lead to the same URL, and its reply then takes this entry's place.
      this.unit.observeProvisionally(unsent);
      this.skip(action, `The form was not submitted: ${reason}`);
    }
  }

  private reasonNotToSubmit(form: PageForm): string | undefined {
    if (!this.unit.plan.submitsForms) return '--no-forms';
    if (form.fields.some(({ type }) => type === 'password')) return 'it asks for a password';
    return hazardOfLabels(form.labels, form.action)?.replace('It', 'it');
  }

  private skip(url: URL, reason: string): void {
    // A secret that has been folded into a shape can no longer be recognised and removed.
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

/** The URL that pressing the form's first button would request. */
function submitted({ action, fields }: PageForm): URL {
  const query = new URLSearchParams();
  const firstButton = fields.find(({ type }) => type === 'submit');
  for (const field of fields) {
    const isLeftOut = field.type === 'submit' ? field !== firstButton : query.has(field.name);
    if (!isLeftOut) query.append(field.name, field.value || (TYPED_IN.get(field.type) ?? ''));
  }
  const url = new URL(action);
  url.search = query.toString();
  return url.href.length <= LIMITS.urlLength ? url : action;
}
