import type { HttpResponse } from '../../../../platform/net/http-message.js';
import { newMarker } from '../../../web/pages/marker.js';
import { pageOf } from '../../../web/pages/page.js';
import type { Probe, Proof } from '../../../web/probing/probe.js';
import { isReadable } from '../../../web/probing/sender.js';
import { SharedResponses } from '../../../web/probing/shared-responses.js';

/** A file that is known by a piece of its text, which holds nothing secret. */
export interface KnownFile {
  path: string;
  /** Gives that piece, if the text holds it. */
  signIn(text: string): string | undefined;
}

const MAX_PUBLIC_FILES = 3;
/** Never a script of the server's, which an inclusion would run. */
const STATIC_TEXT = /\.(?:txt|md|css|js|html?)$/i;
/** Words that no encoding for HTML or JSON changes. */
const PLAIN_RUN = /[a-z][\w ,.:-]{14,60}\w/gi;

const known = (path: string, sign: RegExp): KnownFile => ({ path, signIn: (text) => sign.exec(text)?.[0] });

export const PASSWD = known('etc/passwd', /root:[^:\s]{0,20}:0:0:/);
export const WIN_INI = known('windows/win.ini', /; for 16-bit app support|\[mci extensions\]/i);
export const WEB_XML = known(
  'WEB-INF/web.xml',
  /web-app\s[^>]{0,400}?xml\/ns\/\w+|DOCTYPE web-app|\/web-app(?=>|&)/,
);
const WEB_CONFIG = known('web.config', /\/system\.web(?:Server)?(?=>|&)/);
const PACKAGE_JSON = known('package.json', /(?<="|;)(?:devD|d)ependencies(?=\\?"|&)/);
const COMPOSER_JSON = known('composer.json', /(?<="|;)(?:psr-4|require(?:-dev)?)(?=\\?"|&)/);

export function runsOnJava({ headers, url }: HttpResponse, { unit }: Probe): boolean {
  const signs = `${JSON.stringify(headers)} ${unit.http.cookiesFor(url).map(({ name }) => name)}`;
  return (
    /jsessionid|servlet|coyote|jetty|undertow/i.test(signs) || /\.(?:jsp|jsf|do|action)$/.test(url.pathname)
  );
}

/** The files that an application of this kind keeps at its root. */
export function manifestsFor({ headers, url }: HttpResponse): KnownFile[] {
  const signs = `${JSON.stringify(headers)} ${url.pathname}`;
  if (/asp\.?net|microsoft-iis|\.as[pmh]x?$/i.test(signs)) return [WEB_CONFIG];
  return /php/i.test(signs) ? [COMPOSER_JSON] : [PACKAGE_JSON];
}

/** Static files that the site serves to everyone: its robots.txt, and one of each kind that its start page names. */
export async function publicFilesOf({ origin }: URL, { unit }: Probe): Promise<KnownFile[]> {
  const get = (url: URL): Promise<HttpResponse> =>
    SharedResponses.of(unit).response(`public ${url.href}`, () =>
      unit.http.send({ url }, { isControl: true }),
    );
  const root = new URL('/', origin);
  if (!isReadable(root, unit)) return [];
  const start = pageOf(await get(root), unit);
  const named = [...start.links.map(({ url }) => url), new URL('/robots.txt', origin)].filter(
    (url) => url.origin === origin && STATIC_TEXT.test(url.pathname) && isReadable(url, unit),
  );
  const ofEachKind = new Map(named.toReversed().map((url) => [STATIC_TEXT.exec(url.pathname)?.[0], url]));
  const files: KnownFile[] = [];
  for (const { pathname } of [...ofEachKind.values()].slice(0, MAX_PUBLIC_FILES)) {
    const page = pageOf(await get(new URL(pathname, origin)), unit);
    const runs = page.isSuccess ? (page.text.slice(0, 20_000).match(PLAIN_RUN) ?? []) : [];
    const [sign] = runs.filter((run) => !start.text.includes(run)).sort((a, b) => b.length - a.length);
    if (sign)
      files.push({ path: pathname.slice(1), signIn: (text) => (text.includes(sign) ? sign : undefined) });
  }
  return files;
}

/**
 * Whether a path that is spelled this way brings the file, twice, while the same to a made-up file does not.
 * @param decoys Further values that must not bring it.
 */
export async function proveFile(
  { path, signIn }: KnownFile,
  spell: (path: string) => string,
  probe: Probe,
  decoys: readonly string[] = [],
): Promise<Proof | undefined> {
  const probed = await probe.send(spell(path));
  const sign = signIn(probed.text);
  // A redirect to a file that the site serves anyway reads nothing.
  const { isLanding, url } = probed.response;
  if (sign === undefined || (isLanding && url.pathname.includes(`/${path.replace(/\.\w+$/, '')}`)))
    return undefined;
  const control = await probe.send(spell(path.replace(/[^/.]+(?=[^/]*$)/, newMarker())));
  if (signIn(control.text)) return undefined;
  for (const decoy of decoys) if (signIn((await probe.send(decoy)).text)) return undefined;
  const repeat = await probe.send(spell(path));
  if (!signIn(repeat.text)) return undefined;
  return {
    summary: `With ${spell(path)}, the response holds the file ${path}, and not when the path leads to a file that does not exist`,
    exhibits: [
      { response: probed.response, excerpt: sign },
      { response: control.response },
      { response: repeat.response, excerpt: sign },
    ],
  };
}
