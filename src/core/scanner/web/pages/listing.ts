import { unescape as percentDecode } from 'node:querystring';
import type { Page } from './page.js';

// As Apache, nginx, Python, Tomcat, Jetty, Express and IIS word it.
const LISTING_TITLE =
  /^(?:index of|directory listing(?: for| --)?|directory:|listing directory|\S+ -) \[?(\/[^?\]]*)/i;
// Go's file server writes the links and nothing else.
const BARE_LISTING = /^(?:<!doctype html>\n<meta [^>]*>\n)?<pre>\n<a href="/;

export function isListing({ isDocument, document, url, text }: Page): boolean {
  if (!isDocument) return false;
  const [heading = '', listed] = LISTING_TITLE.exec(document.title ?? '') ?? [];
  if (listed === undefined) return url.pathname.endsWith('/') && BARE_LISTING.test(text);
  if (/^\S+ - /.test(heading) && !/\[To Parent Directory\]|&lt;dir&gt;/.test(text)) return false;

  // An article about listings has such a title too, but not one that names its own folder.
  const folder = percentDecode(listed.trim()).replace(/\/$/, '');
  return (
    percentDecode(url.pathname).replace(/\/$/, '').endsWith(folder) &&
    (folder !== '' || url.pathname.endsWith('/'))
  );
}
