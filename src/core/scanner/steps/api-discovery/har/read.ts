import { getDomain } from 'tldts';
import { plural } from '../../../../shared/support/text.js';
import { parseJson, recordOf, textOf } from '../../../web/api/json.js';
import { parametersOf } from '../../../web/api/parameters.js';
import { shapeOf } from '../../../web/pages/shape.js';
import { type RequestTemplate, templateOf } from '../../../web/requests/request-template.js';
import { actionSignOf } from '../action-signs.js';
import { BOUNDS } from '../bounds.js';
import { PASSWORD_FIELD } from '../credentials.js';
import type { ApiEndpoints } from '../publish.js';
import { XML_TYPE } from '../xml-text.js';
import type { RecordedRequest } from './recording.js';

export const RECORD_ID = /^(?:\d+|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{16,})$/i;

/** Each kind of request once. One in scope goes to its own origin; an application recorded elsewhere, to the target. */
export function readHar(
  requests: readonly RecordedRequest[],
  target: string,
  isInScope: (url: URL) => boolean,
): ApiEndpoints {
  const recorded = applicationOrigin(requests, [target]);
  const distinct = new Map<string, RequestTemplate>();
  for (const request of requests) {
    const own = originOf(request);
    const isOwn = isInScope(new URL(own));
    if (!isOwn && own !== recorded) continue;
    const template = replayOf(request, isOwn ? own : target);
    const identity = identityOf(template);
    if (!distinct.has(identity)) distinct.set(identity, template);
  }
  const isCut = distinct.size > BOUNDS.operations;
  return {
    endpoints: [...distinct.values()]
      .slice(0, BOUNDS.operations)
      .map((template) => ({ operation: template, schemes: [], foundOn: null })),
    omissions: isCut ? [`only the first ${plural(BOUNDS.operations, 'operation')} are read`] : [],
  };
}

/** A target, if it was recorded. Or else the busiest origin of the site whose pages made the requests. */
export function applicationOrigin(
  requests: readonly RecordedRequest[],
  targets: readonly string[],
): string | undefined {
  const origins = requests.map(originOf);
  const target = targets.find((each) => origins.includes(each));
  if (target) return target;
  const pages = requests.flatMap(
    ({ headers }) => headers.find(({ name }) => name === 'referer')?.value ?? [],
  );
  const site = commonest((pages.length > 0 ? pages : origins.slice(0, 1)).map(siteOf));
  return commonest(origins.filter((origin) => siteOf(origin) === site));
}

function replayOf({ method, url, headers, postData }: RecordedRequest, target: string): RequestTemplate {
  const { pathname, search } = new URL(url);
  const segments = pathname.split('/');
  const kept = headers.filter(({ name }) => name !== 'referer').map(({ name, value }) => [name, value]);
  if (postData && /^[\w./-]+\+json$/.test(postData.mimeType)) kept.push(['content-type', postData.mimeType]);
  const template = templateOf(method, target + pathname + search, {
    pathInputs: segments.flatMap((text, segment) =>
      RECORD_ID.test(text) ? [{ name: segments[segment - 1] || 'id', segment }] : [],
    ),
    headers: Object.fromEntries(kept),
    body: postData && method !== 'GET' && method !== 'HEAD' ? bodyOf(postData) : null,
  });
  const hasPassword = parametersOf(template).some(({ name }) => PASSWORD_FIELD.test(name));
  // A request with a password signs in as the recorded user, whom wrong passwords could lock out.
  const hazard = actionSignOf(template, {}) ?? (hasPassword ? 'credentials' : null);
  return { ...template, hazard, edits: method === 'PUT' || method === 'PATCH' };
}

function bodyOf({
  mimeType,
  text,
  params = [],
}: NonNullable<RecordedRequest['postData']>): RequestTemplate['body'] {
  if (text !== undefined && XML_TYPE.test(mimeType) && text.trimStart().startsWith('<'))
    return { type: 'raw', mediaType: mimeType, text };
  if (text !== undefined) return { type: 'json', value: parseJson(text) ?? null };
  return {
    type: mimeType === 'multipart/form-data' ? 'multipart' : 'form',
    fields: params.map(({ name, value, fileName }) => ({
      name,
      value,
      type: fileName === undefined ? 'text' : 'file',
    })),
  };
}

function identityOf(template: RequestTemplate): string {
  const { method, url, body, hazard } = template;
  const names = parametersOf(template).map(({ name }) => name);
  const query = body?.type === 'json' ? textOf(recordOf(body.value).query) : undefined;
  const graphql = query?.includes('{') ? query : null;
  const path = shapeOf(new URL(url.replace(/\?.*/, '')));
  return JSON.stringify([method, path, names.sort(), graphql, hazard]);
}

function originOf({ url }: RecordedRequest): string {
  return new URL(url).origin;
}

function siteOf(origin: string): string {
  return getDomain(origin, { allowPrivateDomains: true }) ?? new URL(origin).hostname;
}

export function commonest(texts: readonly string[]): string | undefined {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}
