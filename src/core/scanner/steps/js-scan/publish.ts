import * as z from 'zod';
import { destructionInLabels } from '../../../platform/net/writes/words.js';
import type { WriteReason } from '../../../shared/catalogue/writes.js';
import type { Parameter } from '../../../shared/contracts/observations.js';
import type { Json } from '../../../shared/readers/parse-json.js';
import type { Unit } from '../../engine/step.js';
import { holdsCredential } from '../../secrets/credentials.js';
import { isInScope, queryParameters } from '../../web/crawl/frontier.js';
import { visitOf } from '../../web/crawl/visit.js';
import { resolveUrl } from '../../web/pages/resolve-url.js';
import { offer } from '../../web/probing/offer.js';
import { requestOf } from '../../web/requests/request-of.js';
import { type RequestTemplate, templateOf } from '../../web/requests/request-template.js';
import type { ScriptEndpoint } from './find/endpoints.js';
import { type Payload, sampleFor } from './find/payload.js';
import { HOLE, hasHole } from './syntax/fold.js';

const UNKNOWN_BASE = /^\uE000\w+\uE001(?=\/[^/])/;

/** The page that loads a script: the base of its relative URLs, and the crawl's depth. Units store it as `setting`. */
export const pageContextSchema = z.object({ page: z.string().nullable(), depth: z.int() });
export type PageContext = z.infer<typeof pageContextSchema>;

/** Hands a script's endpoints to the crawl and to the active checks. */
export function publishEndpoints(
  endpoints: readonly ScriptEndpoint[],
  setting: PageContext,
  foundOn: string | null,
  unit: Unit,
): void {
  const handled = new Set<string>();
  for (const endpoint of endpoints) {
    const template = templateFor(endpoint, setting.page);
    const identity = JSON.stringify(template);
    if (!template || handled.has(identity)) continue;
    handled.add(identity);

    const url = new URL(template.url);
    if (!isInScope(url, foundOn, unit)) continue;
    const hazard = actionSignOfPayload(endpoint, url) ?? null;
    const { method, body, pathInputs } = template;
    const hasInsertionPoints = body !== null || url.search !== '' || pathInputs.length > 0;
    const isWrite = hazard !== null || unit.http.classify(requestOf(template)).write !== undefined;
    const isOffered =
      (hasInsertionPoints || isWrite) && offer({ ...template, hazard }, foundOn, unit) !== undefined;
    if (method === 'GET') {
      if (isOffered || !isWrite)
        unit.share({ kind: 'link', data: visitOf(url.href, 'found', { foundOn, depth: setting.depth + 1 }) });
    } else {
      const parameters = [...queryParameters(url), ...bodyParameters(endpoint.payload)];
      const unsent = { status: null, content_type: null, found_on: foundOn };
      unit.observe({ kind: 'url', data: { url: url.href, method, parameters, ...unsent } });
    }
  }
}

function templateFor(
  { method, url: written, payload }: ScriptEndpoint,
  page: string | null,
): RequestTemplate | undefined {
  // A base that is set at run time is most often the site itself, which is a fair guess only for a GET.
  const template = method === 'GET' ? written.replace(UNKNOWN_BASE, '') : written;
  const hasUnknownHost = /^(?:(?:https?:)?\/\/[^/?]*)?\uE000/.test(template);
  if (hasUnknownHost || /^$|^#|[\s<>]/.test(template)) return undefined;
  const sent = template + JSON.stringify(payload ?? '');
  if (holdsCredential(sent)) return undefined;

  const [path = '', query = ''] = template.replace(/#.*/, '').split(/\?(.*)/s);
  // An unknown ending of a segment, as in `/items${query}`, is more often nothing than a number.
  const filled = path.replace(/(?<=[a-z])(?:\uE000\w+\uE001)+$/i, '');
  const base = page ?? (URL.canParse(filled) ? filled : undefined);
  const url = base === undefined ? undefined : resolveUrl(filled.replace(HOLE, '1') || base, new URL(base));
  if (!url) return undefined;

  const isInQuery = method === 'GET' || method === 'HEAD' || method === 'DELETE';
  const pairs = [...new URLSearchParams(query)].filter(([name]) => !hasHole(name));
  for (const [name, value] of pairs) url.searchParams.set(name, value.replace(HOLE, sampleFor(name)));
  for (const [name, value] of Object.entries((isInQuery && payload?.fields) || {}))
    url.searchParams.set(name, textOf(value));
  const bounded = resolveUrl(url.href, url);
  const body = payload && !isInQuery ? bodyOf(payload) : null;
  return bounded && templateOf(method, url.href, { body, pathInputs: pathInputsOf(filled, url) });
}

/** Counted from the end, since a relative path gains segments in front. */
function pathInputsOf(template: string, url: URL): RequestTemplate['pathInputs'] {
  const written = template.split('/');
  const shift = url.pathname.split('/').length - written.length;
  return written.flatMap((segment, index) => {
    const name = /^\uE000(\w+)\uE001$/.exec(segment)?.[1];
    return name === undefined || index + shift < 1 ? [] : [{ name, segment: index + shift }];
  });
}

function bodyOf({ type, fields }: Payload): RequestTemplate['body'] {
  if (type === 'json') return { type, value: fields };
  return {
    type,
    fields: Object.entries(fields).map(([name, value]) => ({ name, value: textOf(value), type: 'text' })),
  };
}

function textOf(value: Json): string {
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

function bodyParameters(payload: Payload | undefined): Parameter[] {
  return Object.keys(payload?.fields ?? {}).map((name) => ({
    name: name.slice(0, 200),
    in: 'body',
    type: null,
  }));
}

/** One URL often serves many commands, so a field such as `action: 'delete'` is a sign of an action too. */
function actionSignOfPayload({ method, payload }: ScriptEndpoint, url: URL): WriteReason | undefined {
  const fields = payload?.fields ?? {};
  const names = Object.keys(fields);
  const setsPassword =
    names.some((name) => /(?:new|old|current|confirm).?(?:pass|pwd)|pass\w*confirm/i.test(name)) ||
    /passw(?:or)?d/i.test(url.pathname);
  if (method !== 'GET' && setsPassword) return 'credentials';
  const values = Object.values(fields).filter((value) => typeof value === 'string');
  // A GraphQL mutation is named by its first few words.
  const commands = values.flatMap((value) =>
    /^\s*mutation\b/.test(value) ? value.split(/\W+/, 12) : [value],
  );
  return destructionInLabels([...names, ...commands]);
}
