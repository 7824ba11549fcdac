import { type HttpResponse, redirectOf } from '../../../../platform/net/http-message.js';
import { queryOf } from '../../../../platform/net/query.js';
import { isToken, namesDestination } from '../../../../platform/net/writes/parameters.js';
import { isStaticFile } from '../../../../platform/net/writes/url-signs.js';
import { ApiResponse } from '../../../web/api/api-response.js';
import { looksLikeOpenApi } from '../../../web/api/description.js';
import { subjectsOfPath } from '../../../web/api/records.js';
import { classify } from '../../../web/classifier/classify.js';
import { profileOf } from '../../../web/classifier/profile.js';
import { kindOf } from '../../../web/extract/index.js';
import type { Page } from '../../../web/pages/page.js';
import { isId } from '../../../web/pages/shape.js';
import { type RequestTemplate, templateOf } from '../../../web/requests/request-template.js';
import { type Mark, marksOf } from './content.js';
import { factsInJson, type Slot, textsOf } from './keys.js';

const MAX_LINKS = 1000;
/** Only ever one sign among others: the page must also be offered to one identity, and not to the other. */
const RESTRICTED_SEGMENT =
  /^(?:\w+-)?(?:admin\w*|manage(?:ment|r)?|staff|back-?office|internal|superuser)(?:\.\w+)?$/i;
/** This much of a response is read and compared. */
export const FIRST_BYTES = 1024 * 1024;

/** `refused` is the application's own no. `failed` is an error or an outage, which says nothing of access. */
export type Access = 'granted' | 'refused' | 'failed';

/** What one identity got for one read. It holds none of the response's texts but its keys and links. */
export interface View {
  status: number;
  access: Access;
  isPage: boolean;
  marks: Set<Mark>;
  structure: Set<string>;
  /** By the id of each read that it leads to. */
  links: Map<string, string>;
  facts: string[];
  /** The keys and names of the record that it is. */
  texts: string[];
  /** The identities whose user name it holds. */
  names: string[];
}

/** A request that the identities are compared on. */
export interface Read {
  id: string;
  template: RequestTemplate;
  url: URL;
  slots: Slot[];
  /** A script or a description gave it, so having its ids is all that it takes to be offered it. */
  isComposed: boolean;
  /** The segments that a description has placeholders for. */
  described: number[];
  /** By identity. */
  views: Map<string, View>;
}

/** The same for a link whatever its tokens, its order, and the page that it returns to. */
export function idOfRead({ method, url, body }: Pick<RequestTemplate, 'method' | 'url' | 'body'>): string {
  const parsed = new URL(url);
  const query = [...queryOf(parsed)].filter(
    ([name, value]) => !namesDestination(name) && name !== '_' && (!isToken([name, value]) || isId(value)),
  );
  return JSON.stringify([method, parsed.origin + parsed.pathname, query.sort(), body]);
}

/** Styles, scripts and pictures are nobody's records. A PDF may be. */
export function isAsset(url: URL): boolean {
  return isStaticFile(url) && !/\.pdf$/i.test(url.pathname);
}

/** The index of the first segment with a name such as `admin`, or -1. */
export function restrictedSegmentOf({ pathname }: URL): number {
  return pathname.split('/').findIndex((segment) => RESTRICTED_SEGMENT.test(segment));
}

export function accessOf(response: HttpResponse): Access {
  const { is, code } = classify(response, { expectsContent: true });
  if (is === 'outage') return 'failed';
  if (code !== 'served') return 'refused';
  return kindOf(response) === 'binary' || new ApiResponse(response).isServed ? 'granted' : 'refused';
}

/** @param users The user name of each identity that has one. */
export function viewOf(page: Page, users: ReadonlyMap<string, string>): View {
  const { response, url, kind, text } = page;
  const access = accessOf(response);
  // These name every path to everyone, and only a description's operations show which of its paths write.
  const isListing = url.pathname === '/robots.txt' || looksLikeOpenApi(text);
  const isContent = access === 'granted' && !['css', 'script'].includes(kind) && !isListing;
  const json = isContent && kind !== 'html' && kind !== 'binary' ? new ApiResponse(response).json : undefined;
  const words = url.pathname.split('/').filter((segment) => segment !== '' && !isId(segment));
  const next = redirectOf(response);
  const urls = [...(next ? [next] : []), ...(isContent ? offersOf(page) : [])];
  return {
    status: response.status,
    access,
    isPage: kind === 'html',
    marks: new Set(isContent ? marksOf(response).keys() : []),
    structure: isContent ? profileOf(response).structure : new Set(),
    links: linksOf(urls, url),
    facts: json === undefined ? [] : factsInJson(json, subjectsOfPath(words)),
    texts: [json, ...Object.values(json ?? {}).slice(0, 3)].flatMap(textsOf),
    names: [...users].flatMap(([name, user]) => (isContent && text.includes(user) ? [name] : [])),
  };
}

/** A script or a comment that every user gets may name the administrator's pages too. */
export function offersOf({ links, kind }: Page): URL[] {
  return links
    .filter(
      ({ scripted, use, url }) =>
        !scripted && !(kind === 'html' && use === 'mention' && restrictedSegmentOf(url) >= 0),
    )
    .map(({ url }) => url);
}

export function linksOf(urls: readonly URL[], { origin }: URL): Map<string, string> {
  const own = urls.filter((url) => url.origin === origin && !isAsset(url)).slice(0, MAX_LINKS);
  return new Map(own.map(({ href }) => [idOfRead(templateOf('GET', href)), href.replace(/#.*/s, '')]));
}
