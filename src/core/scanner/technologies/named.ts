import type { TechnologyCategory } from '../../shared/contracts/observations.js';
import { type Signs, TECHNOLOGIES } from '../fixes/technologies.js';
import { parseServerHeader } from '../protocols/server-header.js';
import type { Page } from '../web/pages/page.js';
import { FIREWALLS } from './firewalls.js';
import { PROVIDERS } from './providers.js';
import type { Sign } from './signature.js';
import { SOFTWARE } from './software.js';

const MAX_VALUE_LENGTH = 200;
const HEADERS = [
  ['Server', 'server'],
  ['X-Powered-By', 'framework'],
  ['X-Generator', 'cms'],
] as const;
/** As in `Apache/2.4.57 (Debian) OpenSSL/3.0.11 PHP/8.2.7`. */
const FURTHER_PRODUCT = /(?<= )([a-z][\w-]{1,30})\/(\d[\w.]*)/gi;
const GENERATOR_TAG = /<meta [^<>]{0,200}?name=["']?generator\b[^<>]{0,200}>/gi;
/** As in `<a href="…">Powered by Gitea</a> Version: 1.25.5`. Without a version, it is as often a mere credit. */
const CREDIT =
  /(?<=>\s{0,40})Powered by (?:<a [^<>]{0,300}>)?([A-Za-z][\w.-]{1,30}(?: [A-Z][\w.-]{1,30})?)(?:\s|<\/?(?:a|span|b|strong)\b[^<>]{0,200}>){1,60}(?:Version:?(?:\s|<\/?(?:a|span|b|strong)\b[^<>]{0,200}>){1,60})?v?(\d+(?:\.\d+){1,3})(?![\w.])/;
/** A footer is at the end of its page. */
const FOOTER_LENGTH = 8 * 1024;

const EDGES = [...PROVIDERS, ...FIREWALLS];
const KNOWN = new Map(SOFTWARE.map((signature) => [signature.name.toLowerCase(), signature]));

/** The products that name themselves, whether or not there is a signature for them. */
export function namedIn(page: Page, head: string): Sign[] {
  const signs = HEADERS.flatMap(([header, category]) => {
    const value = page.header(header.toLowerCase())?.slice(0, MAX_VALUE_LENGTH);
    if (!value) return [];
    const proof = `${header}: ${value}`;
    // A provider's or firewall's own word for itself is reported under its proper name.
    const [first = ''] = value.split(/(?<=\d) /, 1);
    if (EDGES.some((edge) => edge.header?.test(`${header}: ${first}`))) return [];
    const parts = header === 'X-Powered-By' ? value.split(', ') : [value];
    const further = header === 'Server' ? [...value.replace(/\(.*?\)/g, '').matchAll(FURTHER_PRODUCT)] : [];
    return [
      ...parts.flatMap((part) => signOf(part, category, proof)).filter(namesProduct),
      ...further.flatMap(([part]) => signOf(part, 'other', proof)),
    ];
  });

  // A page may have a tag for its CMS and one for each plug-in.
  for (const [tag] of page.document.meta.has('generator') ? head.matchAll(GENERATOR_TAG) : []) {
    const content = /content=["']([^"']+)/i.exec(tag)?.[1];
    if (content) signs.push(...signOf(content.replace(/^Powered by /i, ''), 'cms', tag));
  }
  const [credit, name, version] = (page.kind === 'html' && CREDIT.exec(head.slice(-FOOTER_LENGTH))) || [];
  if (credit) signs.push(...signOf(`${name}/${version}`, 'other', credit));
  return [...signs, ...signs.flatMap(impliedBy)];
}

function signOf(text: string, category: TechnologyCategory, proof: string): Sign[] {
  const { product, version } = parseServerHeader(text.replace(/!(?= |$)/, '').replace(/(?: - |[;,] ).*/, ''));
  // "Drupal 10" gives only the major version.
  const name = product?.replace(/ \d+$/, '');
  if (!name || !/^[a-z][\w .+-]{1,40}$/i.test(name)) return [];
  const known = KNOWN.get(name.toLowerCase());
  return [{ name: known?.name ?? name, category: known?.category ?? category, version, proof }];
}

/** Sites mask these headers with any word, so an unknown name counts only with a version or a brand's spelling. */
function namesProduct({ name, version }: Sign): boolean {
  return (
    version !== null ||
    KNOWN.has(name.toLowerCase()) ||
    Object.values<Signs>(TECHNOLOGIES).some(({ product }) => product?.test(name)) ||
    /[a-z][A-Z]|[A-Za-z](?:\d|\.[A-Za-z])/.test(name)
  );
}

/** Gunicorn means Python, and Jetty means Java. */
function impliedBy({ name, proof }: Sign): Sign[] {
  return Object.values<Signs>(TECHNOLOGIES).flatMap((technology) => {
    const known = KNOWN.get(technology.name.toLowerCase());
    const isImplied = known?.category === 'language' && known.name !== name && technology.product?.test(name);
    return isImplied ? [{ name: known.name, category: known.category, version: null, proof }] : [];
  });
}
