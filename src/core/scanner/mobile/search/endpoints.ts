import { parse as parseDomain } from 'tldts';
import { MASK } from '../../secrets/credentials.js';

/** Without a user name or a query, where secrets of unknown formats would be. */
const URL_IN_TEXT = new RegExp(
  String.raw`\b(https?://)(?:[^\s/@"']{1,200}@)?([a-z\d][a-z\d.-]{0,252}(?::\d{2,5})?)(?![\w%$\{*.-])(/[\w./~${MASK}-]{0,200})?`,
  'gi',
);

/** Namespaces, licences and manuals, which the usual libraries name and no app calls. */
const BOILERPLATE = new RegExp(
  `(?:^|\\.)(?:${[
    String.raw`(?:w3|apache|xml|xmlpull|purl|ietf|gnu|mozilla|opensource|creativecommons|unicode|openssl)\.org`,
    String.raw`(?:slf4j|json-schema|openxmlformats|reactjs|kotlinlang|llvm|sil|iptc|wikipedia|xmlsoap)\.org`,
    String.raw`example\.(?:com|org|net)`,
    String.raw`(?:schemas|developer|d|source)\.android\.com`,
    String.raw`(?:www|ocsp|crl|certs|developer)\.apple\.com`,
    String.raw`(?:ns\.adobe|java\.sun|schemas\.microsoft|android\.googlesource|issuetracker\.google|stackoverflow)\.com`,
  ].join('|')})$`,
);

export function* endpointsIn(text: string): Generator<{ url: URL; at: number }> {
  for (const { 1: scheme, 2: host = '', 3: path = '', index } of text.matchAll(URL_IN_TEXT)) {
    const written = `${scheme}${host.replace(/\.+$/, '')}${path.includes(MASK) ? '' : path.replace(/\.+$/, '')}`;
    if (!URL.canParse(written)) continue;
    const url = new URL(written);
    if (isHost(url) && !BOILERPLATE.test(url.hostname)) yield { url, at: index };
  }
}

/** Code is full of beginnings such as `https://www` and `http://hostname`. */
function isHost({ hostname, port }: URL): boolean {
  const { isIp, isIcann, domain } = parseDomain(hostname);
  const isInternal = /\.(?:test|local|internal|lan|corp|intranet|home)$/.test(hostname);
  return Boolean(isIp || (isIcann && domain) || isInternal || port !== '');
}
