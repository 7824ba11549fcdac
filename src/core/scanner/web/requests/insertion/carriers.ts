import { unescape as percentDecode } from 'node:querystring';
import { namesParameter, queryOf, queryPartsOf } from '../../../../platform/net/query.js';
import { isToken } from '../../../../platform/net/writes/parameters.js';
import type { Json } from '../../../../shared/readers/parse-json.js';
import { isRecord } from '../../../../shared/support/objects.js';
import { markerFor } from '../../pages/marker.js';
import { isCsrfHeader, isCsrfToken } from '../csrf-tokens.js';
import { type Field, fieldsOf, isWrite, type RequestTemplate, withFields } from '../request-template.js';
import { asText, jsonSlots, type Slot, withJsonValue } from './slot.js';

type Place = Pick<Slot, 'name' | 'at'>;

/** A part of a request that carries values. */
interface Carrier {
  slotsOf(template: RequestTemplate): Slot[];
  put(template: RequestTemplate, place: Place, value: Json): RequestTemplate;
  /** Adds a value under a new name. Where a carrier cannot, the query takes it. */
  add?(template: RequestTemplate, name: string, value: string): RequestTemplate | undefined;
}

const NOT_INPUTS = ['submit', 'image', 'file'];
const PROTOCOL_HEADER = /^(?:accept|content-.*|origin|sec-.*|x-requested-with|.*version|.*idempotency-key)$/;
/** One grey pixel. */
const PICTURE = {
  extension: '.png',
  mediaType: 'image/png',
  base64: 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg==',
};

const query = {
  slotsOf({ url, hazard, formOn }) {
    const searchParams = queryOf(new URL(url));
    return [...new Set(searchParams.keys())].flatMap((name) => {
      const value = searchParams.get(name) ?? '';
      // A bare number, as in ?1700000000, only gets round caches, and would be a new input every second.
      if (value === '' && /^[\d.]+$/.test(name)) return [];
      return { name, at: [], value, isOpaque: (hazard ?? formOn) !== null && isToken([name, value]) };
    });
  },
  /** The others stay as they are spelled, in whatever encoding. */
  put(template, { name }, value) {
    const url = new URL(template.url);
    const parts = queryPartsOf(url);
    const at = parts.findIndex((part) => namesParameter(part, name));
    const spelled = parts[at]?.replace(/=.*/s, '') ?? `&${encodeURIComponent(name)}`;
    // Not every server reads + as a space, and all read %20 so.
    const written = bracketed(value).map(
      (pair) => spelled + new URLSearchParams([pair]).toString().replaceAll('+', '%20'),
    );
    url.search = parts
      .toSpliced(at < 0 ? parts.length : at, 1, ...written)
      .join('')
      .slice(1);
    return { ...template, url: url.href };
  },
} satisfies Carrier;

const path: Carrier = {
  slotsOf({ url, pathInputs }) {
    const segments = new URL(url).pathname.split('/');
    return pathInputs.map(({ name, segment }) => ({
      name,
      at: [segment],
      value: percentDecode(segments[segment] ?? ''),
    }));
  },
  put(template, { at }, value) {
    const url = new URL(template.url);
    url.pathname = url.pathname
      .split('/')
      .with(Number(at[0]), encodeURIComponent(asText(value)))
      .join('/');
    return { ...template, url: url.href };
  },
};

const json: Carrier = {
  slotsOf: ({ body }) =>
    body?.type === 'json'
      ? jsonSlots(body.value).map((slot) => ({ ...slot, name: slot.name || 'body' }))
      : [],
  put(template, { at }, value) {
    const { body } = template;
    return body?.type === 'json'
      ? { ...template, body: { ...body, value: withJsonValue(body.value, at, value) } }
      : template;
  },
  add: (template, name, value) =>
    template.body?.type === 'json' && isRecord(template.body.value)
      ? json.put(template, { name, at: [name] }, value)
      : undefined,
};

const field: Carrier = {
  slotsOf: (template) =>
    fieldsOf(template).flatMap(({ name, value, type }, index) =>
      NOT_INPUTS.includes(type) || name === '_method'
        ? []
        : { name, at: [index], value, isOpaque: isCsrfToken({ type, name, value }) },
    ),
  put: (template, { at }, value) =>
    withField(template, at, (own) =>
      bracketed(value).map(([keys, text]) => {
        const changed = { ...own, name: own.name + keys, value: text };
        // What looks like a token would be renewed from the page before it is sent.
        return isCsrfToken(changed) ? { ...changed, type: 'text' } : changed;
      }),
    ),
  add: (template, name, value) =>
    withFields(template, [...fieldsOf(template), { name, value, type: 'text' }]),
};

/** The name of an uploaded picture, before its extension. No value can make it leave its folder, or make it a script. */
const file: Carrier = {
  slotsOf: (template) =>
    template.body?.type === 'multipart' && isWrite(template)
      ? template.body.fields.flatMap(({ name, type }, index) =>
          type === 'file' ? { name, at: [index], value: markerFor('file') } : [],
        )
      : [],
  put(template, { at }, value) {
    const { extension, ...content } = PICTURE;
    const stem = asText(value).replace(/^[/\\]+|[.\0]|^[a-z]:/gi, '_');
    return withField(template, at, (own) => [{ ...own, value: stem + extension, content, isFilled: true }]);
  },
};

/** A body that is neither a form nor JSON, as a whole. */
const body: Carrier = {
  slotsOf: ({ body: own }) => (own?.type === 'raw' ? [{ name: 'body', at: [], value: own.text }] : []),
  put: (template, _, value) =>
    template.body?.type === 'raw'
      ? { ...template, body: { ...template.body, text: asText(value) } }
      : template,
};

const cookie: Carrier = {
  slotsOf: ({ cookies = {} }) =>
    Object.entries(cookies).map(([name, value]) => ({
      name: `cookie ${name}`,
      at: [name],
      value: percentDecode(value),
    })),
  put(template, { at: [name = ''] }, value) {
    // Only some frameworks decode a cookie. Unless this one's value shows that, little is encoded.
    const isEncoded = /%[\da-f]{2}/i.test(template.cookies?.[name] ?? '');
    const written = asText(value).replace(isEncoded ? /.+/gs : /[^ -~]+|[;%]/g, encodeURIComponent);
    return { ...template, cookies: { ...template.cookies, [name]: written } };
  },
  add: (template, name, value) => cookie.put(template, { name, at: [name] }, value),
};

const header: Carrier = {
  slotsOf: ({ headers }) =>
    Object.entries(headers).flatMap(([name, value]) =>
      PROTOCOL_HEADER.test(name) || isCsrfHeader(name) ? [] : { name: `header ${name}`, at: [name], value },
    ),
  put: (template, { at: [name = ''] }, value) => ({
    ...template,
    headers: { ...template.headers, [name]: asText(value).replace(/[^ -~]+/g, encodeURIComponent) },
  }),
  add: (template, name, value) => header.put(template, { name, at: [`x-${name}`] }, value),
};

/** The keys are stored with units and findings, and the names of the slots are part of fingerprints. */
export const CARRIERS = { query: query as Carrier, path, json, field, file, body, cookie, header };
export type CarrierName = keyof typeof CARRIERS;

function withField(template: RequestTemplate, [index]: Place['at'], change: (own: Field) => Field[]) {
  return withFields(
    template,
    fieldsOf(template).flatMap((own, at) => (at === index ? change(own) : own)),
  );
}

/** As PHP, Rails and Express read a structure from pairs: `[key]=text` and `[]=text`. */
function bracketed(value: Json, keys = ''): [keys: string, text: string][] {
  if (value === null || typeof value !== 'object') return [[keys, String(value ?? '')]];
  return Object.entries(value).flatMap(([key, item]) =>
    bracketed(item, `${keys}[${Array.isArray(value) ? '' : key}]`),
  );
}
