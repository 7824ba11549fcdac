import { isSecretName } from '../../../shared/redaction/fields.js';
import { isRecord } from '../../../shared/support/objects.js';
import { detach } from '../../../shared/support/text.js';
import type { Json } from './json.js';
import type { ApiParameter } from './operation.js';

const MAX_RECORDS_OF_A_LIST = 5;
const MAX_FIELDS = 120;
const MAX_DEPTH = 3;
const MAX_VALUE_LENGTH = 200;
const MAX_URLS = 100;
const MAX_UNKNOWN_FIELDS = 2;

// These only put a record's fields in order. Whether a value fits is for the API to say.
const ID_FIELDS = ['id', 'uuid', 'guid', 'pk'];
const NUMBER_FIELDS = ['number', 'index', 'no'];
const NAME_FIELDS = ['slug', 'key', 'login', 'username', 'handle', 'code', 'name', 'title'];

/** The plain values of one object, by normalised field name. Those of a nested object are under `owner.login`. */
export type ApiRecord = ReadonlyMap<string, string>;

/** Records that stand together in a response. */
export interface RecordList {
  /** The field that holds them, or nothing where they are the response's own subject. */
  field: string | undefined;
  records: ApiRecord[];
}

/** `attachment_id`, `attachmentId` and `attachment-id` are one name. */
export function normalName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\d]/gu, '');
}

/** A word without its plural, so that `/orders`, `order_id` and `"order": {}` meet. */
export function stemOf(word: string): string {
  return normalName(word)
    .replace(/ies$/, 'y')
    .replace(/(?<=ch|sh|ss|x|us)es$|(?<![su])s$/, '');
}

/** What a response is about, by the last words of its path. `/me` is a user. */
export function subjectsOfPath(words: readonly string[]): string[] {
  const stems = words.slice(-2).map(stemOf);
  return /^(?:me|self|whoami|profile|account|userinfo|session)$/.test(stems.at(-1) ?? '')
    ? [...stems, 'user']
    : stems;
}

/** What a name such as `orderId` or `page_name` is the key of. */
export function subjectOf(name: string): string {
  return stemOf(normalName(name).replace(/(?:uuid|id|name|slug|key|code|number)$/, ''));
}

/** Whether a name could be any record's, and so says nothing of which. */
export function isGeneric(name: string): boolean {
  return [...ID_FIELDS, ...NUMBER_FIELDS, ...NAME_FIELDS.filter((one) => one !== 'username'), ''].includes(
    normalName(name),
  );
}

export function recordsIn(json: Json, field?: string, depth = 0): RecordList[] {
  if (typeof json !== 'object' || json === null || depth > MAX_DEPTH) return [];
  const items = Array.isArray(json) ? json.slice(0, MAX_RECORDS_OF_A_LIST) : [json];
  const records = items.map(recordOfItem).filter(({ size }) => size > 0);
  const [first] = items;
  // An envelope has no key of its own, and passes its place on to what it holds.
  const isEnvelope = first === json && ![...(records[0]?.keys() ?? [])].some(isGeneric);
  const nested = Object.entries(isRecord(first) ? first : {})
    .slice(0, MAX_FIELDS)
    .flatMap(([name, value]) => {
      const lists = recordsIn(value as Json, name, depth + 1);
      const passedOn = lists.filter((list) => isEnvelope && list.field === name);
      return [...passedOn.map((list) => ({ ...list, field })), ...lists];
    });
  const own = records.length > 0 ? [{ field, records }] : [];
  return isEnvelope ? [...nested, ...own] : [...own, ...nested];
}

function recordOfItem(item: Json): ApiRecord {
  const pairs = isRecord(item) ? Object.entries(item).slice(0, MAX_FIELDS) : [['', item] as const];
  const flat = pairs.flatMap(([name, value]): (readonly [string, unknown])[] => {
    if (isSecretName(name)) return [];
    if (!isRecord(value)) return [[normalName(name), value]];
    return Object.entries(value)
      .slice(0, MAX_FIELDS)
      .flatMap(([inner, leaf]) =>
        isSecretName(inner) ? [] : [[`${normalName(name)}.${normalName(inner)}`, leaf]],
      );
  });
  return new Map(flat.flatMap(([name, value]) => (isUsable(value) ? [[name, detach(String(value))]] : [])));
}

/** Dots would leave the path that they are put into. */
export function isUsable(value: unknown): value is string | number {
  if (typeof value === 'number') return true;
  return (
    typeof value === 'string' && value.length <= MAX_VALUE_LENGTH && !/^\.{0,2}$|\p{C}|:\/\//u.test(value)
  );
}

export function fits({ type }: ApiParameter, value: string): boolean {
  return type !== 'number' || /^-?\d+(?:\.\d+)?$/.test(value);
}

/** The fields of a record that may hold a parameter's value, the likeliest first. */
export function fieldsFor(parameter: ApiParameter, record: ApiRecord): string[] {
  const name = normalName(parameter.name);
  const all = [...record.keys()];
  const own = all.filter((field) => !field.includes('.'));
  const keys = keysFor(name, parameter);
  const subject = subjectOf(name);
  const likely = [
    name,
    ...(subject === '' ? [] : keys.flatMap((key) => [`${subject}.${key}`, `${subject}${key}`])),
    ...own.filter((field) => field.length > 1 && name.endsWith(field)),
    ...all.filter((field) => field.startsWith(`${name}.`)).slice(0, 1),
    ...keys,
  ];
  const isFit = (field: string): boolean => record.has(field) && fits(parameter, record.get(field) ?? '');
  const unknown = own.filter((field) => isFit(field) && !/\s/.test(record.get(field) ?? ''));
  return [...new Set([...likely.filter(isFit), ...unknown.slice(0, MAX_UNKNOWN_FIELDS)])];
}

function keysFor(name: string, { type }: ApiParameter): string[] {
  if (NUMBER_FIELDS.some((field) => name.endsWith(field))) return [...NUMBER_FIELDS, ...ID_FIELDS];
  if (type === 'number') return [...ID_FIELDS, ...NUMBER_FIELDS];
  return name.endsWith('id') ? [...ID_FIELDS, ...NAME_FIELDS] : [...NAME_FIELDS, ...ID_FIELDS];
}

/** The links of a response, such as each record's own address. */
export function linksIn(json: Json, found: string[] = [], depth = 0): string[] {
  if (typeof json === 'string' && /^(?:https?:\/)?\/[^\s{}]{1,500}$/.test(json)) found.push(detach(json));
  if (typeof json !== 'object' || json === null || depth > MAX_DEPTH + 1) return found;
  const values = Array.isArray(json) ? json.slice(0, MAX_RECORDS_OF_A_LIST) : Object.values(json);
  for (const value of values) if (found.length < MAX_URLS) linksIn(value, found, depth + 1);
  return found;
}
