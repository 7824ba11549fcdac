export interface LinkedLibrary {
  name: string;
  version: string;
  url: string;
}

// Only a whole version: a CDN serves the latest release for `@3` or `@3.6`.
const VERSION = String.raw`(?<version>\d{1,4}\.\d{1,3}\.\d{1,3}(?:-(?:alpha|beta|rc)\.?\d{0,3})?)`;
const NAME = String.raw`[a-z][\w.-]{0,60}`;

/** How the public CDNs lay out their paths. */
const LAYOUTS = [
  String.raw`^/(?:npm/)?(?<name>(?:@${NAME}/)?${NAME})@${VERSION}(?:$|/.*\.[cm]?js$)`,
  String.raw`^/(?:ajax/(?:libs/)?)?(?<name>${NAME})/${VERSION}/.*\.js$`,
  String.raw`/(?<name>jquery(?:-migrate|-ui)?)-${VERSION}(?:\.slim)?(?:\.min)?\.js$`,
].map((layout) => new RegExp(layout, 'i'));

/** Where a folder is not called as the package is. Otherwise only an ending of `.js` differs. */
const PACKAGES = new Map([
  ['twitter-bootstrap', 'bootstrap'],
  ['jqueryui', 'jquery-ui'],
  ['jquery.ui', 'jquery-ui'],
  ['angularjs', 'angular'],
  ['jquery-validate', 'jquery-validation'],
  ['chart.js', 'chart.js'],
  ['highlight.js', 'highlight.js'],
  ['video.js', 'video.js'],
]);
const CDN =
  /(?:^|\.)(?:jsdelivr\.net|unpkg\.com|cdnjs\.cloudflare\.com|ajax\.googleapis\.com|code\.jquery\.com|bootstrapcdn\.com|aspnetcdn\.com)$/;

export function libraryAt({ hostname, pathname, origin }: URL): LinkedLibrary | undefined {
  // Outside CDNs, a version in a folder's name may belong to anything. Only jQuery's file names are trusted.
  const layouts = CDN.test(hostname) ? LAYOUTS : LAYOUTS.slice(-1);
  const { name, version } = layouts.map((layout) => layout.exec(pathname)).find(Boolean)?.groups ?? {};
  if (!name || !version) return undefined;
  const folder =
    hostname === 'code.jquery.com' && /^(?:ui|mobile)$/.test(name) ? `jquery-${name}` : name.toLowerCase();
  return { name: PACKAGES.get(folder) ?? folder.replace(/\.js$/, ''), version, url: origin + pathname };
}
