import { unescape as percentDecode } from 'node:querystring';
import { type HttpResponse, mediaTypeOf } from '../../../platform/net/http-message.js';
import { ANONYMOUS } from '../../../shared/contracts/sign-in.js';
import { isSecretName } from '../../../shared/redaction/fields.js';
import { isRecord } from '../../../shared/support/objects.js';
import type { Unit } from '../../engine/step.js';
import { holdsCredential } from '../../secrets/credentials.js';
import { ACCEPT_JSON } from '../../web/api/fetch.js';
import { type Json, parseJson, recordOf } from '../../web/api/json.js';
import type { Endpoint } from '../../web/api/leads.js';
import { isGeneric } from '../../web/api/records.js';
import { randomStem, siblingOf } from '../../web/pages/sibling.js';
import { isPathFailure } from '../../web/probing/requester.js';
import { SharedResponses } from '../../web/probing/shared-responses.js';
import type { RequestTemplate } from '../../web/requests/request-template.js';

const MAX_LABEL_FIELDS = 2;
const MAX_LINKS_TRIED = 3;

const ID_FIELD = /^_?(?:id|pk|[gu]?uid)$|_id$|[a-z]I[dD]$/;
const DATE = /^\d{4}-\d\d-\d\d/;
const LINK = /^(?:https?:\/)?\//;
const SHORT_WORD = /^[\w.+ -]{1,19}$/;
const GENERATED = /^(?=.*\d)(?=.*[a-z])[\w+/=-]{20,}$/i;
const COMMIT = /^[\da-f]{40}$/;
/** An e-mail address other than a placeholder, a number of a telephone, card or account, or a URL with a password. */
const PERSONAL_VALUE =
  /(?<=[\w.+-])(?<!no-?reply)@(?![\w.-]{0,60}no-?reply)[a-z][\w-]*\.[a-z]|^\+?\d[\d ()-]{9,}$|^[A-Z]{2}\d\d[A-Z\d ]{11,}$|:\/\/[^/:@]+:[^/@]+@/i;
// Field names can only mark a response as private, never as public.
const PERSONAL_FIELD =
  /phone|mobile$|address|street|birth|ssn|passport|iban|card_?n|salary|balance|revenue|amount|^ip$|_ip$|dsn/i;
const RESTRICTED_PATH = /admin|internal|private|debug|secret|backup|export|dump|audit|e-?mail|token/i;
const PRIVATE_PATH =
  /\b(?:env|logs?|me|(?:user|account|customer|member|employee|patient|order|invoice|payment|message|report|session|token|key)s?)\b/i;

interface DataTraits {
  texts: string[];
  /** A credential, or a field such as a salary. */
  isSensitive: boolean;
  /** A value such as an e-mail address, which a published record may hold too. */
  isPersonal: boolean;
  /** A list of more than labels, which may be stored rows. */
  hasRecords: boolean;
  /** The surer signs of those: an id, a date or a generated value. */
  hasKeys: boolean;
}

/**
 * Whether a read gave an anonymous user only what is meant for everyone: facts about the service, or records that
 * the site also publishes. What cannot be told counts as private.
 */
export async function isPublicData(
  { operation: template, isBlanket }: Endpoint,
  response: HttpResponse,
  unit: Unit,
): Promise<boolean> {
  const text = response.body.toString().trim();
  const json = parseJson(text) ?? (SHORT_WORD.test(text) ? text : undefined);
  if (json === undefined || response.cut !== null || holdsCredential(text)) return false;

  const contents = traitsOf(json);
  const { pathname } = response.url;
  if (contents.isSensitive || contents.isPersonal) return false;
  const mayBeRecords =
    contents.hasKeys ||
    (!isBlanket && (contents.hasRecords || template.pathInputs.length > 0)) ||
    RESTRICTED_PATH.test(pathname) ||
    PRIVATE_PATH.test(pathname);
  return !mayBeRecords || isPublished(contents.texts, /^(?:text\/html|image\/)/, response.url, unit);
}

/** Whether a read is of records that have a public page of their own, or lies under such a record. */
export async function isOfPublishedRecord(
  template: RequestTemplate,
  response: HttpResponse,
  unit: Unit,
): Promise<boolean> {
  const text = response.body.toString();
  const json = parseJson(text) ?? null;
  const { url } = response;
  if (traitsOf(json).isSensitive || holdsCredential(text) || RESTRICTED_PATH.test(url.pathname)) return false;

  const segments = url.pathname.split('/');
  for (const { segment } of template.pathInputs) {
    const parent = new URL(url.origin + segments.slice(0, segment + 1).join('/'));
    const isShown = await SharedResponses.of(unit).verdict(`published ${parent.href}`, async () => {
      const record = parent.pathname === url.pathname ? response : await askAnonymously(parent, unit, true);
      return record?.status === 200 && hasOwnPage(parseJson(record.body.toString()) ?? null, url, unit);
    });
    if (isShown) return true;
  }
  return template.pathInputs.length === 0 && hasOwnPage(json, url, unit);
}

/** A record's own page ends in one of its values, unlike its owner's picture. Of a list, the first record stands for all. */
function hasOwnPage(json: Json, from: URL, unit: Unit): Promise<boolean> {
  const [first] = [json, ...Object.values(recordOf(json))].find(Array.isArray) ?? [];
  const record = recordOf(isRecord(json) && Object.keys(json).some(isGeneric) ? json : first);
  const values = Object.values(record)
    .filter((value) => typeof value !== 'object')
    .map(String);
  const links = values.filter(
    (link) => LINK.test(link) && values.includes(percentDecode(link.replace(/.*\//, ''))),
  );
  return isPublished(links, /^text\/html/, from, unit);
}

function traitsOf(json: Json): DataTraits {
  const contents: DataTraits = {
    texts: [],
    isSensitive: false,
    isPersonal: false,
    hasRecords: false,
    hasKeys: false,
  };
  read(json, '', contents);
  return contents;
}

function read(value: Json, name: string, contents: DataTraits): void {
  if (Array.isArray(value)) {
    contents.hasRecords ||= !value.every(isLabel);
    for (const item of value) read(item, name, contents);
  } else if (typeof value === 'object') {
    for (const [key, item] of Object.entries(value ?? {})) {
      contents.isPersonal ||= PERSONAL_VALUE.test(key);
      read(item, key, contents);
    }
  } else if (typeof value !== 'boolean' && value !== '' && value !== 0) {
    contents.isSensitive ||= isSecretName(name) || PERSONAL_FIELD.test(name);
    contents.hasKeys ||= ID_FIELD.test(name);
    if (typeof value !== 'string') return;
    contents.texts.push(value);
    contents.hasKeys ||= DATE.test(value);
    contents.isPersonal ||= !DATE.test(value) && PERSONAL_VALUE.test(value);
    contents.hasKeys ||= GENERATED.test(value) && !COMMIT.test(value) && !isListedName(value);
  }
}

/** Words and short numbers joined by hyphens, as in `BSD-3-Clause-Attribution`. */
function isListedName(value: string): boolean {
  return value.split(/[-_+/]/).every((part) => /^(?:[a-z]*|.{1,9})$/i.test(part)) && value.includes('-');
}

/** An entry of a catalogue: a word, or a code with its name and links. */
function isLabel(item: Json): boolean {
  if (typeof item !== 'object' || item === null) return true;
  const values = Object.values(item);
  const own = values.filter((value) => typeof value !== 'string' || !LINK.test(value));
  return own.length <= MAX_LABEL_FIELDS && own.every((value) => typeof value === 'string');
}

/** The records link to a page or a picture of their own on this site, which an anonymous user gets too. */
async function isPublished(texts: readonly string[], types: RegExp, from: URL, unit: Unit): Promise<boolean> {
  const isShown = async (url: URL): Promise<boolean> => {
    const response = await askAnonymously(url, unit, false);
    return response?.status === 200 && types.test(mediaTypeOf(response) ?? '');
  };
  const links = [...new Set(texts)]
    .flatMap((text) => (LINK.test(text) && URL.canParse(text, from.href) ? [new URL(text, from)] : []))
    .filter(({ origin, pathname }) => origin === from.origin && pathname !== '/');
  for (const link of links.slice(0, MAX_LINKS_TRIED)) {
    const isPage = async (): Promise<boolean> =>
      (await isShown(link)) && !(await isShown(siblingOf(link, randomStem())));
    if (await SharedResponses.of(unit).verdict(`shown ${types} ${link.href}`, isPage)) return true;
  }
  return false;
}

async function askAnonymously(url: URL, unit: Unit, wantsJson: boolean): Promise<HttpResponse | undefined> {
  const headers = wantsJson ? { accept: ACCEPT_JSON } : undefined;
  try {
    return await unit.http.send(
      { url, headers, as: ANONYMOUS },
      { isGuess: true, wantsBody: () => wantsJson },
    );
  } catch (error) {
    if (isPathFailure(error)) return undefined;
    throw error;
  }
}
