import * as z from 'zod';
import type { CrawledUrl } from '../../../../shared/contracts/observations.js';
import { REDACTED } from '../../../../shared/redaction/redact.js';
import { digestOf } from '../../../../shared/support/digest.js';
import type { StepContext } from '../../../engine/step.js';
import { ACCEPT_JSON } from '../../../web/api/fetch.js';
import { type ApiOperation, operationSchema } from '../../../web/api/operation.js';
import { isMadeUp } from '../../../web/pages/marker.js';
import {
  isWrite,
  type RequestTemplate,
  requestTemplateSchema,
  templateOf,
} from '../../../web/requests/request-template.js';
import { idOfRead, isAsset } from './read.js';

const MAX_NOTED = { origins: 50, reads: 3000, apis: 10 };
const ORIGINS = 'access control: origins';

const readsOf = (origin: string): string => `access control: reads of ${origin}`;
const apisOf = (origin: string): string => `access control: APIs of ${origin}`;

/** Access control needs two identities. With fewer, nothing is noted or sent for it. */
export function comparesIdentities({ identities, steps }: StepContext['plan']): boolean {
  return identities.length > 1 && steps.includes('api_security');
}

/** Notes a URL that the scan has requested. One that was refused may be another identity's. */
export function noteUrl({ url, method, status, content_type: type }: CrawledUrl, work: StepContext): void {
  if (method !== 'GET' || status === null || status >= 404 || url.includes(REDACTED) || !URL.canParse(url))
    return;
  if (!/css|script|^image|^font/.test(type ?? '')) note(templateOf('GET', url), work);
}

/** Notes a query or a recorded read, which no URL of the crawl stands for. A description's GETs come with it. */
export function noteTemplate(template: RequestTemplate, work: StepContext): void {
  const { method, body, headers } = template;
  const isNew = body?.type === 'json' || (method === 'GET' && headers.accept !== ACCEPT_JSON);
  if (isNew && !isWrite(template)) note(template, work);
}

export function noteApi(operations: readonly ApiOperation[], work: StepContext): void {
  const [first] = operations;
  if (!first) return;
  const { origin } = new URL(first.operation.url);
  const value = JSON.stringify(operations);
  work.notes.write({ topic: ORIGINS, key: origin, value: '' }, MAX_NOTED.origins);
  work.notes.write(
    { topic: apisOf(origin), key: digestOf(`${operations.map(({ id }) => id)}`), value },
    MAX_NOTED.apis,
  );
}

function note(template: RequestTemplate, { notes }: StepContext): void {
  const url = new URL(template.url);
  if (isAsset(url) || url.pathname.split('/').some(isMadeUp)) return;
  notes.write({ topic: ORIGINS, key: url.origin, value: '' }, MAX_NOTED.origins);
  const value = JSON.stringify(template);
  notes.write({ topic: readsOf(url.origin), key: digestOf(idOfRead(template)), value }, MAX_NOTED.reads);
}

export function notedOrigins({ notes }: StepContext): { origin: string; noted: number }[] {
  return [...notes.on(ORIGINS).keys()].map((origin) => ({
    origin,
    noted: notes.on(readsOf(origin)).size + notes.on(apisOf(origin)).size,
  }));
}

/** What the rest of the scan has found at an origin, as the first identity. */
export function seedsAt(
  origin: string,
  { notes }: StepContext,
): { reads: RequestTemplate[]; apis: ApiOperation[][] } {
  const parsed = (topic: string): unknown[] =>
    [...notes.on(topic).values()].map((value) => JSON.parse(value));
  return {
    reads: z.array(requestTemplateSchema).parse(parsed(readsOf(origin))),
    apis: z.array(z.array(operationSchema)).parse(parsed(apisOf(origin))),
  };
}
