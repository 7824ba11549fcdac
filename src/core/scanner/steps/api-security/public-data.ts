import { type HttpResponse, mediaTypeOf } from '../../../platform/net/http-message.js';
import { ANONYMOUS } from '../../../shared/contracts/sign-in.js';
import { isSecretName } from '../../../shared/redaction/fields.js';
import type { Unit } from '../../engine/step.js';
import { holdsCredential } from '../../secrets/credentials.js';
import { type Json, parseJson } from '../../web/api/json.js';
import { randomStem, siblingOf } from '../../web/pages/sibling.js';
import { isPathFailure } from '../../web/probing/requester.js';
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
const PRIVATE_PATH =
  /admin|internal|private|debug|secret|backup|export|dump|audit|\b(?:env|logs?|me|(?:user|account|customer|member|employee|patient|order|invoice|payment|message|report|session|token|key)s?)\b/i;

interface DataTraits {
  texts: string[];
  isPrivate: boolean;
  /** Stored rows, as opposed to settings and lists of labels. */
  hasRecords: boolean;
}

/**
 * Whether a read gave an anonymous user only what is meant for everyone: facts about the service, or records that
 * the site also publishes. What cannot be told counts as private.
 */
export async function isPublicData(
  template: RequestTemplate,
  response: HttpResponse,
  unit: Unit,
): Promise<boolean> {
  const text = response.body.toString().trim();
  const json = parseJson(text) ?? (SHORT_WORD.test(text) ? text : undefined);
  if (json === undefined || response.cut !== null || holdsCredential(text)) return false;

  const contents: DataTraits = { texts: [], isPrivate: false, hasRecords: false };
  read(json, '', contents);
  if (contents.isPrivate) return false;
  const mayBeRecords =
    contents.hasRecords || template.pathInputs.length > 0 || PRIVATE_PATH.test(response.url.pathname);
  return !mayBeRecords || isPublished(contents.texts, response.url, unit);
}

function read(value: Json, name: string, contents: DataTraits): void {
  if (Array.isArray(value)) {
    contents.hasRecords ||= !value.every(isLabel);
    for (const item of value) read(item, name, contents);
  } else if (typeof value === 'object') {
    for (const [key, item] of Object.entries(value ?? {})) {
      contents.isPrivate ||= PERSONAL_VALUE.test(key);
      read(item, key, contents);
    }
  } else if (typeof value !== 'boolean' && value !== '' && value !== 0) {
    contents.isPrivate ||= isSecretName(name) || PERSONAL_FIELD.test(name);
    contents.hasRecords ||= ID_FIELD.test(name);
    if (typeof value !== 'string') return;
    contents.texts.push(value);
    contents.hasRecords ||= DATE.test(value);
    contents.isPrivate ||= !DATE.test(value) && PERSONAL_VALUE.test(value);
    contents.hasRecords ||= GENERATED.test(value) && !COMMIT.test(value) && !isListedName(value);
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
async function isPublished(texts: readonly string[], from: URL, unit: Unit): Promise<boolean> {
  const isShown = async (url: URL): Promise<boolean> => {
    const response = await unit.http.send({ url, as: ANONYMOUS }, { isGuess: true, wantsBody: () => false });
    return response.status === 200 && /^(?:text\/html|image\/)/.test(mediaTypeOf(response) ?? '');
  };
  const links = [...new Set(texts)]
    .flatMap((text) => (LINK.test(text) && URL.canParse(text, from.href) ? [new URL(text, from)] : []))
    .filter(({ origin, pathname }) => origin === from.origin && pathname !== '/');
  for (const link of links.slice(0, MAX_LINKS_TRIED)) {
    try {
      if ((await isShown(link)) && !(await isShown(siblingOf(link, randomStem())))) return true;
    } catch (error) {
      if (!isPathFailure(error)) throw error;
    }
  }
  return false;
}
