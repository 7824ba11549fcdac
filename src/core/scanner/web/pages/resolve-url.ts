import iconv from 'iconv-lite';
import { LIMITS } from '../../../shared/catalogue/limits.js';

// Path segments and parameters together. Each costs time to judge, and no real link has so many.
const MAX_PARTS = 120;

/** The `http` or `https` URL that a browser would request for a reference, without fragment or credentials. */
export function resolveUrl(reference: string, base: URL, encoding = 'UTF-8'): URL | undefined {
  const text = withQueryIn(reference.trim(), encoding);
  if (!URL.canParse(text, base.href)) return undefined;
  const url = new URL(text, base);
  if (url.protocol !== 'http:' && url.protocol !== 'https:') return undefined;

  url.hash = '';
  url.username = '';
  url.password = '';
  if (url.search === '') url.search = '';
  if (url.hostname.endsWith('.')) url.hostname = url.hostname.slice(0, -1);
  const parts = url.href.split(/[/&]/, MAX_PARTS + 1).length;
  return url.href.length <= LIMITS.urlLength && parts <= MAX_PARTS ? url : undefined;
}

/** A browser encodes a path in UTF-8, but a query in the encoding of the page. */
function withQueryIn(reference: string, encoding: string): string {
  const queryAt = reference.indexOf('?');
  if (queryAt < 0 || /^utf/i.test(encoding)) return reference;
  const encode = (text: string): string =>
    iconv.encode(text, encoding).toString('hex').toUpperCase().replace(/../g, '%$&');
  return reference.slice(0, queryAt) + reference.slice(queryAt).replace(/[^ -~\s]+/g, encode);
}
