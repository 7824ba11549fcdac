import { productNamed } from '../../intel/products.js';
import { cvesOf, protocolOf, type Signature } from '../signature.js';

/** A page that this many templates ask for tells enough of a site to be worth its request. */
const SHARERS_OF_A_COMMON_PAGE = 5;
const MAX_COMMON_PAGES = 60;

/** Tags that say what kind of thing a template finds, or where its author read of it, and name no product. */
const KINDS = new Set(
  `admin api auth authbypass authenticated backup backups bypass cache cicd cloud cms config configs console crlf
  dashboard debug defaultpage detect detection devops disclosure discovery edb enum error exploitdb exposed exposure
  exposures file files fpd generic hackerone headers huntr info infoleak injection install installer iot kev key keys leak
  lfi lfr listing log login logs misc miscellaneous misconfig msf oast oob oss packetstorm panel password plugin redirect
  seclists secret secrets server service setup ssrf status storedxss tech tenable token tokens traversal unauth
  unauthenticated vulhub vuln webserver wpscan xss`.split(/\s+/),
);
const NUMBERED_KIND = /^(?:cve|cnvd|cnnvd|top)\d*$/;
/** What any site may leave lying about, whatever it runs. */
const STRAY_FILES = ['config', 'files', 'backup', 'logs'];

/** A longer list of guesses at one kind of file costs more than it finds beside the built-in signatures. */
const MAX_PAGES_FOR_ANY_SITE = 10;
/** Such a template is about some product, even if no tag names it. */
const OF_ONE_PRODUCT = ['panel', 'iot'];

/** What a scan needs to know of a template to choose it. */
export interface IndexEntry {
  id: string;
  cves?: string[];
  protocol: 'http' | 'dns' | 'ssl';
  /** It runs only where one of these was detected. Without the list, everywhere. */
  products?: string[];
  /** It asks for a common page, on which it may show its product by itself. */
  isScout?: true;
}

export interface TemplateIndex {
  templates: IndexEntry[];
  commonPages: string[];
}

export interface Candidate {
  entry: IndexEntry;
  pages: readonly string[];
  /** For a template that only tells an add-on's version: that add-on. */
  tellsOf?: string[];
}

export function candidateOf(signature: Signature): Candidate {
  const { check, pages, isWrite, usesCallback } = signature;
  const cves = cvesOf(signature);
  const protocol = protocolOf(signature);
  const entry: IndexEntry = {
    id: check.id,
    cves: cves.length > 0 ? cves : undefined,
    protocol,
    products: protocol === 'http' ? conditionOf(signature) : undefined,
  };
  const addOns = productKeysAmong(pages.flatMap(addOnsIn));
  return {
    entry,
    pages: usesCallback ? [] : [...new Set(pages)].filter((page) => page === '/' || !isWrite),
    tellsOf: addOns.length > 0 && signature.template.info.tags.includes('tech') ? addOns : undefined,
  };
}

export function indexOf(candidates: readonly Candidate[]): TemplateIndex {
  const sharers = new Map<string, number>();
  for (const page of candidates.flatMap(({ pages }) => pages))
    sharers.set(page, (sharers.get(page) ?? 0) + 1);
  const commonPages = [...sharers]
    .filter(([page, count]) => page === '/' || count >= SHARERS_OF_A_COMMON_PAGE)
    .sort(([, a], [, b]) => b - a)
    .slice(0, MAX_COMMON_PAGES)
    .map(([page]) => page);
  const awaited = new Set(
    candidates.flatMap(({ entry, tellsOf }) => (tellsOf ? [] : (entry.products ?? []))),
  );
  const templates = candidates.map(({ entry, pages, tellsOf }): IndexEntry => {
    // An add-on that no page shows is worth a guess only if finding it leads to other templates.
    if (tellsOf && !tellsOf.some((key) => awaited.has(key))) return { ...entry, products: tellsOf };
    const isScout = entry.products && pages.some((page) => commonPages.includes(page));
    return isScout ? { ...entry, isScout: true } : entry;
  });
  return { templates, commonPages };
}

/** The products that a template is about, by its metadata, its tags and the add-ons in its paths. */
export function productsOf({ template: { id, info }, pages }: Signature): string[] {
  const { vendor = '', product = '', framework = '' } = info.metadata;
  const named = product ? [product, vendor + product] : [];
  // A vendor's name is no product where the template names one.
  const tags = info.tags.filter((tag) => !product || keyOf(tag) !== keyOf(vendor));
  const keys = productKeysAmong([...named, framework, ...tags, ...pages.flatMap(addOnsIn)]);
  const isOfOneProduct = info.tags.some((tag) => OF_ONE_PRODUCT.includes(tag));
  return keys.length === 0 && isOfOneProduct ? productKeysAmong(id.split('-', 1)) : keys;
}

/** The plug-in or theme of WordPress that a path lies in. */
export function addOnsIn(path: string): string[] {
  return /\/wp-content\/(?:plugins|themes)\/([\w.-]{1,80})\//.exec(path)?.slice(1) ?? [];
}

/** The names under which templates may know detected software. */
export function keysOfSoftware(name: string): string[] {
  const { aliases = [], cpes = [] } = productNamed(name) ?? {};
  const inCpes = cpes.flatMap((cpe) => [cpe, cpe.replace(/.*:/, '')]);
  // "Apache Tomcat" is also Tomcat, and "Ruby on Rails" Rails.
  const words = name.split(' ');
  const endings = words.map((_, at) => words.slice(at).join(' '));
  return [...new Set([...endings, ...aliases, ...inCpes].map(keyOf))];
}

/** The products of which one must have been detected. Undefined for a template that suits any site. */
function conditionOf(signature: Signature): string[] | undefined {
  const { template, pages } = signature;
  const { tags, metadata, severity } = template.info;
  const products = productsOf(signature);
  const addOns = pages.flatMap(addOnsIn);
  // There are too many add-ons to try each. Those that tell their version are tried, and lead to the rest.
  if (addOns.length > 0 && !tags.includes('tech') && !tags.includes('kev'))
    return productKeysAmong([...addOns, metadata.product ?? '']).filter((key) => key !== 'wordpress');

  const isStrayFile = tags.includes('exposure') && STRAY_FILES.some((kind) => tags.includes(kind));
  if (isStrayFile && pages.length > MAX_PAGES_FOR_ANY_SITE) return products;
  const isAnyonesFile =
    isStrayFile && severity !== 'info' && !metadata.product && cvesOf(signature).length === 0;
  return isAnyonesFile || tags.includes('generic') || products.length === 0 ? undefined : products;
}

function productKeysAmong(names: readonly string[]): string[] {
  return [...new Set(names.map(keyOf))].filter(
    (key) => key !== '' && !KINDS.has(key) && !NUMBERED_KIND.test(key),
  );
}

function keyOf(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\d]/gu, '');
}
