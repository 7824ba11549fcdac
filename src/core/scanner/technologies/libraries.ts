import type { Page } from '../web/pages/page.js';
import { libraryAt } from './library-urls.js';
import type { Sign } from './signature.js';

const MAX_SCRIPTS = 100;

/** The libraries that the URLs of a page's scripts name. */
export function librariesIn({ links }: Page): Sign[] {
  return links
    .filter(({ use }) => use === 'active')
    .slice(0, MAX_SCRIPTS)
    .flatMap(({ url }) => libraryAt(url) ?? [])
    .map(({ name, version, url }) => ({ name, category: 'library', version, proof: url }));
}
