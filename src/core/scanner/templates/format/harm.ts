import { basename } from 'node:path/posix';
import { unescape as percentDecode } from 'node:querystring';
import type { HttpRequest } from '../../../platform/net/http-message.js';
import { hasSafeMethod } from '../../../platform/net/writes/effect.js';
import { targetOf } from '../../../platform/net/written-url.js';
import { foreignHostIn } from './foreign-host.js';
import type { Extractor, Matcher } from './operators.js';
import type { Rehearsal } from './rehearse.js';
import type { Template } from './template.js';

// A GET can delete, too. Nothing but a template's own words and requests tells what it does, and its author may
// have left any one of them out, so each sign counts alone.

const HARMFUL_TAGS = new Set(
  `rce cmdi command-injection code-injection ssti ognl jndi deserialization xxe rfi ssrf oast oob sqli time-based-sqli smuggling sql-injection
  file-upload fileupload file-write file-delete file-deletion account-takeover fuzz fuzzing dast bruteforce brute-force
  default-login default-logins default-password default-credentials creds-stuffing login-check token-spray dos ddos
  redos intrusive destructive local`.split(/\s+/),
);

/** Harmless in a template that only has the target call the scan's own listener. */
const OF_CALLBACKS = {
  tags: ['ssrf', 'oast', 'oob'],
  cwe: 918,
  title: /\bssrf\b|server.side request forgery/gi,
};

/** Injection of commands, SQL or code, uploads, deserialisation, XXE, SSRF, exhaustion, and password resets. */
const HARMFUL_CWES = new Set([
  77, 78, 89, 94, 95, 98, 400, 434, 502, 611, 620, 640, 770, 917, 918, 1336, 1392,
]);

const HARMFUL_TITLE = anyOf(
  '(?:code|command) (?:execution|injection)|(?:sql|template) injection|\\b(?:rce|sqli|ssti|xxe|ssrf)\\b',
  'request forgery|deseriali[sz]ation|overflow\\b|denial.of.service|brute.?forc|poisoning|smuggling',
  'arbitrary (?:\\w+ ){0,4}(?:upload|write|overwrite)|delet(?:e|ion)\\b',
  '(?:account|user|admin) (?:creation|takeover)|password (?:reset|change)|factory reset',
  'default (?:login|password|credential)',
);

const PAYLOAD = anyOf(
  // An expression that calls something, a lookup, and a call through JMX.
  '[$%#]\\{[^}]{0,200}[(:]|/jolokia/(?:exec|write)/',
  '\\bunion\\W+(?:all\\W+)?select\\b|\\bselect\\s.{1,200}\\sfrom\\s|\\b(?:drop|insert|delete)\\s+(?:table|into|from)\\b',
  '\\b(?:sleep|benchmark|system|passthru|shell_exec|exec|chr)\\s?\\(|<\\?php',
  // An entity, a serialised Java object, and an upload.
  '<!entity|\\brO0AB|content-disposition:[^\\n]{0,200}filename',
  `['")]\\s?(?:or|and)\\s['"]?\\d`,
  '(?:[;|`]|\\$\\(|\\b(?:cmd|command|exec)=)\\s?(?:id|ls|cat|whoami|uname|echo|ping|curl|wget|rm|sleep)(?![\\w=.-])',
);
const PASSWORD = anyOf(
  '(?:^|[?&;])[\\w.[-]{0,30}(?:passw(?:or)?d|pwd|\\bpass)\\]?=[^&]',
  `(?:passw(?:or)?d|pwd|\\bpass)(?:["']\\s{0,4}:\\s{0,4}["'][^"']|>[^<\\s]|"\\r\\n\\r\\n\\S)`,
  '^basic [a-z\\d+/]{4}',
);

/** High for integrity or availability, as versions 2 to 4 of CVSS write it. */
const HIGH_IMPACT = /(?:^|\/)[VS]?[IA]:[HC]\b/i;
const TELLS_OF_CHANGE = anyOf(
  '\\b(?:delet|overwrit)|stored (?:xss|cross)|\\b(?:reboot|restart)s?\\b',
  '\\b(?:creat|add|regist|reset)\\w* (?:\\w+ ){0,3}(?:account|user|admin|password)',
);
const CHANGING_VERBS = new Set(
  `add apply change clear clearcache create del delete deletespace destroy disable drop enable flush insert kill purge
  reboot remove rename reset restart restore save set shutdown stop truncate unlink update upgrade write`.split(
    /\s+/,
  ),
);
/** A file that a server hands out as it is, whatever its name says. */
const STATIC_FILE = /\.(?:txt|md|log|css|js|ya?ml|ini|conf|sql|bak|zip|gz)$/i;
/** A version number, or a pattern of one. */
const VERSION_NUMBER = /(?<!xml version=.)\d\\?\.(?:\d|[[(]|\\d)|(?:\\d|0-9\]?)[+*]?\\?\./;
const VERSION_WORD = /version|stable.tag|readme|changelog/i;

const OF_BROWSERS = /^(?:accept(?:-language|-encoding)?|user-agent)$/;
/** The target itself, a reserved or made-up ending, or no host name at all. */
const NOBODYS_HOST = /(?:(?:^|\.)(?:invalid|localhost|tld)|^127\.0\.0\.1)(?::\d+)?$|^$|^\{/;
/** It looks like a URL, and nobody fetches it. */
const XML_NAMESPACE = /\b(?:xmlns(?::[\w.-]{1,40})?|encodingStyle)=["'][^"']{0,200}["']/g;
const BASE64_RUN = /[A-Za-z\d+]{16,}={0,2}/g;
const ENCODING_LAYERS = 3;

/** Why a template is never run whatever it sends, if it is not. */
export function objectionToTags(tags: readonly string[], usesCallback: boolean): string | undefined {
  const tag = tags.find((one) => HARMFUL_TAGS.has(one) && !(usesCallback && OF_CALLBACKS.tags.includes(one)));
  return tag && `its tag "${tag}" marks it as harmful`;
}

/** Why a template is never run, if it is not. */
export function objectionTo(
  { info }: Template,
  rehearsals: readonly Rehearsal[],
  usesCallback: boolean,
): string | undefined {
  const requests = rehearsals.flatMap((rehearsal) => rehearsal.requests);
  const hazard = requests.map(hazardIn).find(Boolean);
  if (hazard) return hazard;

  const isOfHarmfulKind =
    HARMFUL_TITLE.test(usesCallback ? info.name.replace(OF_CALLBACKS.title, '') : info.name) ||
    cwesOf(info).some((id) => HARMFUL_CWES.has(id) && !(usesCallback && id === OF_CALLBACKS.cwe));
  if (isOfHarmfulKind && !rehearsals.every(onlyLooks)) return 'its name or CWE marks it as harmful';
  return canChange(info) && !requests.every(hasSafeMethod)
    ? 'it exploits a flaw that changes data'
    : undefined;
}

/** Why a request is never sent, if it is not. In it, the target and the listener have their stand-in names. */
export function hazardIn(request: HttpRequest): string | undefined {
  const sent = textsSentBy(request);
  const host = request.headers?.host;
  if (request.method === 'DELETE') return 'it deletes something';
  // Another name on the same address may be another owner's site.
  if (sent.some((text) => foreignHostIn(text)) || (host !== undefined && !NOBODYS_HOST.test(host)))
    return 'it names a third-party host';
  if (sent.some((text) => PAYLOAD.test(text))) return 'it sends a command or a query to be run';
  return sent.some((text) => PASSWORD.test(text)) ? 'it tries a password' : undefined;
}

/** Whether a template that may be run could change something. */
export function mayWrite({ info }: Template, rehearsals: readonly Rehearsal[]): boolean {
  if (rehearsals.flatMap(targetsOf).some(namesChange)) return true;
  return canChange(info) && !rehearsals.every(onlyLooks);
}

export function cwesOf({ classification }: Template['info']): number[] {
  return classification['cwe-id'].flatMap((id) => id.match(/\d{1,5}/g) ?? []).map(Number);
}

function canChange({ name, description = '', classification }: Template['info']): boolean {
  return (
    HIGH_IMPACT.test(classification['cvss-metrics'] ?? '') || TELLS_OF_CHANGE.test(`${name}\n${description}`)
  );
}

/** It asks for the front page as any browser does, or reads a version from a page without a query. */
function onlyLooks(rehearsal: Rehearsal): boolean {
  const { block, requests } = rehearsal;
  const urls = targetsOf(rehearsal);
  const isPlain = ({ headers = {}, body, ...request }: HttpRequest): boolean =>
    hasSafeMethod(request) &&
    body === undefined &&
    Object.keys(headers).every((name) => OF_BROWSERS.test(name));
  if (!requests.every(isPlain) || !urls.every((url) => /^[/\w~.-]*$/.test(url) && !url.includes('..')))
    return false;
  if (urls.every((url) => url.length <= 1)) return true;
  const extracted = block.extractors.flatMap(textsSoughtBy);
  const readsVersion =
    [...block.matchers.flatMap(textsSoughtBy), ...extracted].some((text) => VERSION_NUMBER.test(text)) ||
    [...urls, ...extracted].some((text) => VERSION_WORD.test(text));
  return readsVersion && !urls.some(namesChange);
}

function textsSoughtBy(operator: Matcher | Extractor): string[] {
  return [
    operator.name ?? '',
    ...('words' in operator ? operator.words : 'dsl' in operator ? operator.dsl : []).map(
      ({ source }) => source,
    ),
    ...('regex' in operator ? operator.regex : []),
    ...('kval' in operator ? operator.kval : []),
  ];
}

/** A verb in the page's own name or in the query. Folders name software, and a payload's words are only text. */
function namesChange(url: string): boolean {
  const [path = '', query = ''] = decoded(url).split(/\?(.*)/s);
  const page = path.includes('..') || STATIC_FILE.test(path) ? '' : basename(path);
  return [page, ...query.split(/[&=]/)]
    .flatMap((part) => /^[\w./-]*/.exec(part) ?? [])
    .flatMap((part) => part.replace(/([a-z])([A-Z])/g, '$1 $2').split(/[^a-z]+/i))
    .some((word) => CHANGING_VERBS.has(word.toLowerCase()));
}

function targetsOf({ requests }: Rehearsal): string[] {
  return requests.map(({ url }) => targetOf(url));
}

/** All that a request sends, with its encodings undone. */
function textsSentBy({ url, headers = {}, body = '' }: HttpRequest): string[] {
  const values = Object.entries(headers).flatMap(([name, value]) => (name === 'content-type' ? [] : [value]));
  const texts = [targetOf(url), ...values, body].map((text) => decoded(text).replace(XML_NAMESPACE, ''));
  const unpacked = texts
    .flatMap((text) => text.match(BASE64_RUN) ?? [])
    .map((run) => Buffer.from(run, 'base64').toString('latin1'))
    .filter((text) => /^[ -~]+$/.test(text));
  return [...texts.map((text) => text.replaceAll('+', ' ')), ...unpacked];
}

function decoded(text: string): string {
  let result = text;
  for (let layer = 0; layer < ENCODING_LAYERS; layer++) result = percentDecode(result);
  return result.normalize('NFKC').replaceAll('。', '.');
}

function anyOf(...patterns: string[]): RegExp {
  return new RegExp(patterns.join('|'), 'i');
}
