import type { Page } from '../web-crawl/page.js';
import type { Sign } from './signature.js';

const MOST_SCRIPTS = 100;
const EXACT = String.raw`(\d+\.\d+\.\d+)`;

/** The ways in which public CDNs spell a package and its version. */
const ON_A_CDN = [
  new RegExp(
    String.raw`^(?:cdn\.jsdelivr\.net/npm|unpkg\.com|esm\.sh)/((?:@[\w.-]+/)?[\w.-]+)@${EXACT}(?=/|$)`,
  ),
  new RegExp(String.raw`^(?:cdnjs\.cloudflare\.com|ajax\.googleapis\.com)/ajax/libs/([\w.-]+)/${EXACT}/`),
  new RegExp(String.raw`^\w+\.bootstrapcdn\.com/(bootstrap)/${EXACT}/`),
  new RegExp(String.raw`^code\.jquery\.com/(jquery(?:-migrate)?)-${EXACT}\.`),
];
/** Any name could be followed by the site's own release, so only these are believed. */
const IN_A_FILE_NAME = new RegExp(
  String.raw`/(jquery(?:-ui|-migrate)?|bootstrap|angular|vue|react|lodash|underscore|moment|handlebars|backbone)[-.]${EXACT}(?:\.slim)?(?:\.min)?\.js$`,
);
const PACKAGE_NAMES = new Map([
  ['jqueryui', 'jquery-ui'],
  ['angularjs', 'angular'],
  ['angular.js', 'angular'],
  ['twitter-bootstrap', 'bootstrap'],
  ['lodash.js', 'lodash'],
  ['moment.js', 'moment'],
  ['underscore.js', 'underscore'],
  ['handlebars.js', 'handlebars'],
]);

/** @param readsOwnScripts Another step reads the site's own scripts, and knows better than their names. */
export function librariesIn({ links, url: page }: Page, readsOwnScripts: boolean): Sign[] {
  const scripts = links.filter(({ use }) => use === 'active').slice(0, MOST_SCRIPTS);
  return scripts.flatMap(({ url }) => {
    if (readsOwnScripts && url.origin === page.origin) return [];
    const matches = [...ON_A_CDN, IN_A_FILE_NAME].map((pattern) => pattern.exec(url.host + url.pathname));
    const [proof, name, version] = matches.find(Boolean) ?? [];
    if (!proof || !name || !version || url.pathname.endsWith('.css')) return [];
    return [{ name: PACKAGE_NAMES.get(name) ?? name, category: 'library' as const, version, proof }];
  });
}
