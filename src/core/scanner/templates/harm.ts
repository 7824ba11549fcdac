import { basename } from 'node:path/posix';
import { unescape as percentDecode } from 'node:querystring';
import { foreignHostIn } from './foreign-host.js';
import type { Extractor, Matcher, Template, TemplateRequest } from './template.js';
import { expand, variablesOf } from './variables.js';

// A GET can delete, too. Nothing but a template's own words and requests tells what it does, and its author may
// have left any one of them out, so each sign counts alone.

const HARMFUL_TAGS = new Set(
  `rce cmdi command-injection code-injection ssti ognl jndi deserialization xxe rfi ssrf oast oob sqli sql-injection
  file-upload fileupload file-write file-delete file-deletion account-takeover fuzz fuzzing dast bruteforce brute-force
  default-login default-logins default-password default-credentials creds-stuffing login-check token-spray dos ddos
  redos intrusive destructive local`.split(/\s+/),
);

/** Injection of commands, SQL or code, uploads, deserialisation, XXE, SSRF, exhaustion, and password resets. */
const HARMFUL_CWES = new Set([
  77, 78, 89, 94, 95, 98, 400, 434, 502, 611, 620, 640, 770, 917, 918, 1336, 1392,
]);

const HARMFUL_TITLE = anyOf(
  '(?:code|command) (?:execution|injection)|(?:sql|template) injection|\\b(?:rce|sqli|ssti|xxe|ssrf)\\b',
  'request forgery|deseriali[sz]ation|overflow\\b|denial.of.service|brute.?forc',
  'arbitrary (?:\\w+ ){0,4}(?:upload|write|overwrite)|delet(?:e|ion)\\b',
  '(?:account|user|admin) (?:creation|takeover)|password (?:reset|change)|factory reset',
  'default (?:login|password|credential)',
);

const PAYLOAD = anyOf(
  // An expression that calls something, a lookup, and a call through JMX.
  '[$%#]\\{[^}]{0,200}[(:]|/jolokia/(?:exec|write)/',
  '\\bunion\\W+(?:all\\W+)?select\\b|\\bselect\\s.{1,200}\\sfrom\\s|\\b(?:drop|insert|delete)\\s+(?:table|into|from)\\b',
  '\\b(?:sleep|benchmark|system|passthru|shell_exec|exec|chr)\\s?\\(|<\\?php',
  `['")]\\s?(?:or|and)\\s['"]?\\d`,
  '(?:[;|`]|\\$\\(|\\b(?:cmd|command|exec)=)\\s?(?:id|ls|cat|whoami|uname|echo|ping|curl|wget|rm|sleep)(?![\\w=.-])',
);
const PASSWORD = /[?&;][\w.-]{0,30}(?:passw(?:or)?d|pwd|\bpass)=[^&]/i;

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

/** A placeholder for the target while a template is vetted. */
const OWN_ORIGIN = new URL('http://target.invalid/');
const VARIABLES = variablesOf(OWN_ORIGIN);
const BASE64_RUN = /[A-Za-z\d+]{16,}={0,2}/g;
const ENCODING_LAYERS = 3;

/** Why a template is never run, if it is not. */
export function objectionTo(template: Template): string | undefined {
  const { name, tags, classification } = template.info;
  const tag = tags?.flatMap((text) => text.split(/[\s,]+/)).find((one) => HARMFUL_TAGS.has(one));
  if (tag) return `its tag "${tag}" marks it as harmful`;

  const sent = template.http.flatMap(textsSentBy);
  if (sent.some((text) => foreignHostIn(text))) return 'it names a third-party host';
  if (sent.some((text) => PAYLOAD.test(text))) return 'it sends a command or a query to be run';
  if (sent.some((text) => PASSWORD.test(text))) return 'it tries a password';

  const isOfHarmfulKind =
    HARMFUL_TITLE.test(name) || cwesOf(classification).some((id) => HARMFUL_CWES.has(id));
  return isOfHarmfulKind && !template.http.every(onlyLooks)
    ? 'its name or CWE marks it as harmful'
    : undefined;
}

/** Whether a template that may be run could change something. */
export function mayWrite({ info, http }: Template): boolean {
  if (http.flatMap(urlsOf).some(namesChange)) return true;
  const canChange =
    HIGH_IMPACT.test(info.classification?.['cvss-metrics'] ?? '') ||
    TELLS_OF_CHANGE.test(`${info.name}\n${info.description ?? ''}`);
  return canChange && !http.every(onlyLooks);
}

export function cwesOf(classification: Template['info']['classification']): number[] {
  return (classification?.['cwe-id'] ?? []).flatMap((id) => id.match(/\d{1,5}/g) ?? []).map(Number);
}

/** It asks for the front page as any browser does, or reads a version from a page without a query. */
function onlyLooks(request: TemplateRequest): boolean {
  const urls = urlsOf(request);
  if (
    request.headers.length > 0 ||
    !urls.every((url) => /^(?:\/[\w~.-]*)*$/.test(url) && !url.includes('..'))
  )
    return false;
  if (urls.every((url) => url.length <= 1)) return true;
  const extracted = request.extractors.flatMap(textsSoughtBy);
  const readsVersion =
    [...request.matchers.flatMap(textsSoughtBy), ...extracted].some((text) => VERSION_NUMBER.test(text)) ||
    [...urls, ...extracted].some((text) => VERSION_WORD.test(text));
  return readsVersion && !urls.some(namesChange);
}

function textsSoughtBy(operator: Matcher | Extractor): string[] {
  return [
    operator.name ?? '',
    ...('words' in operator ? operator.words : []),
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

/** Paths with their queries, as written. */
function urlsOf({ path }: TemplateRequest): string[] {
  return path.map((text) => expand(text, VARIABLES).slice(OWN_ORIGIN.origin.length).replace(/#.*/s, ''));
}

/** All that a request sends, with its encodings undone. */
function textsSentBy(request: TemplateRequest): string[] {
  const texts = [...urlsOf(request), ...request.headers.map(({ value }) => expand(value, VARIABLES))].map(
    decoded,
  );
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
