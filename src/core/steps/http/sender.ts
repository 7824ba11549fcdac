import type { Unit } from '../../engine/step.js';
import { RefusedError } from '../../net/errors.js';
import { destinationOf } from '../../net/host.js';
import { type HttpReply, headerValue, isRedirect } from '../../net/http/reply.js';
import { Semaphore } from '../../support/semaphore.js';
import { denialFor, hazardOf } from '../web-crawl/frontier.js';
import { pageOf } from '../web-crawl/page.js';
import { resolveUrl } from '../web-crawl/resolve-url.js';
import { isGuard } from './inputs.js';
import { MARKER_PREFIX } from './marker.js';
import type { Field, Operation } from './operation.js';
import { requestOf } from './request-of.js';

// Loading a form may void the token of its last load, so one form of a scan is loaded and sent at a time.
const tokenTurns = new WeakMap<Unit['gate'], Semaphore>();

export function isWrite({ method }: Operation): boolean {
  return !['GET', 'HEAD', 'OPTIONS'].includes(method);
}

/** Sends an operation as its page would, with fresh anti-forgery tokens, unless it is a hazard. */
export async function sendOperation(operation: Operation, unit: Unit): Promise<HttpReply> {
  const { body, formOn, hazard } = operation;
  if (hazard !== null) throw new RefusedError(`${operation.method} ${operation.url}`, denialFor(hazard));
  if (!body || body.type === 'json' || formOn === null || !body.fields.some(isGuard))
    return unit.http.send(requestOf(operation));

  const turns = tokenTurns.get(unit.gate) ?? new Semaphore(1);
  tokenTurns.set(unit.gate, turns);
  const release = await turns.acquire(unit.signal);
  try {
    const { forms } = pageOf(await unit.http.get(new URL(formOn)), unit);
    const path = new URL(operation.url).pathname;
    const fresh = forms.toSorted(
      (a, b) => Number(b.action.pathname === path) - Number(a.action.pathname === path),
    );
    const tokenFor = (field: Field): Field | undefined =>
      fresh.flatMap(({ fields }) => fields).find(({ name }) => name === field.name);
    const fields = body.fields.map((field) => (isGuard(field) ? (tokenFor(field) ?? field) : field));
    return await unit.http.send(requestOf({ ...operation, body: { ...body, fields } }));
  } finally {
    release();
  }
}

/** The page that a browser would end on, one redirect later. Its request stays the one that led there. */
export async function landingOf(reply: HttpReply, unit: Unit): Promise<HttpReply> {
  const next = isRedirect(reply) ? resolveUrl(headerValue(reply, 'location') ?? '', reply.url) : undefined;
  const isSafe =
    next &&
    next.origin === reply.url.origin &&
    !unit.scope.check(destinationOf(next)) &&
    !hazardOf(next, unit);
  if (!isSafe) return reply;
  const landing = await unit.http.get(next, { redirected: true });
  return { ...landing, request: reply.request, elapsedMs: reply.elapsedMs + landing.elapsedMs };
}

/** Lists an operation for clean-up, if it is one that may store what it is sent. */
export function noteLeftovers(operation: Operation, unit: Unit): void {
  const isSent = operation.hazard === null && (operation.method === 'POST' || unit.plan.allowsWrites);
  if (!isWrite(operation) || !isSent) return;
  unit.observe({
    kind: 'leftover',
    data: { method: operation.method, url: operation.url.replace(/\?.*/s, ''), marker: MARKER_PREFIX },
  });
}
