import type { Unit } from '../../engine/step.js';
import { RefusedError } from '../../net/errors.js';
import { destinationOf } from '../../net/host.js';
import { type HttpReply, headerValue, isRedirect } from '../../net/http/reply.js';
import { Semaphore } from '../../support/semaphore.js';
import { denialFor, hazardOf } from '../web-crawl/frontier.js';
import { pageOf } from '../web-crawl/page.js';
import { resolveUrl } from '../web-crawl/resolve-url.js';
import { isGuarded, withGuardsOf } from './guards.js';
import { MARKER_PREFIX } from './marker.js';
import type { Operation } from './operation.js';
import { requestOf } from './request-of.js';

const TRIES_WITH_A_TOKEN = 3;

// Loading a form may void the token of its last load, so one form of a scan is loaded and sent at a time.
const tokenTurns = new WeakMap<Unit['gate'], Semaphore>();

export function isWrite({ method }: Operation): boolean {
  return !['GET', 'HEAD', 'OPTIONS'].includes(method);
}

/**
 * Sends an operation as its page would, with fresh anti-forgery tokens, unless it is a hazard.
 * @param follows Whether to give the page that a redirect within the site leads to.
 */
export async function sendOperation(operation: Operation, unit: Unit, follows = false): Promise<HttpReply> {
  const { formOn, hazard } = operation;
  if (hazard !== null) throw new RefusedError(`${operation.method} ${operation.url}`, denialFor(hazard));
  const send = async (ready: Operation): Promise<HttpReply> => {
    const reply = await unit.http.send(requestOf(ready));
    return follows ? landingOf(reply, unit) : reply;
  };
  if (formOn === null || !isGuarded(operation)) return send(operation);

  const turns = tokenTurns.get(unit.gate) ?? new Semaphore(1);
  tokenTurns.set(unit.gate, turns);
  const release = await turns.acquire(unit.signal);
  try {
    for (let tries = 1; ; tries++) {
      const { signIns } = unit.http;
      const reply = await send(withGuardsOf(pageOf(await unit.http.get(new URL(formOn)), unit), operation));
      // A token dies with its session, so a renewal in between has voided this one.
      if (unit.http.signIns === signIns || tries === TRIES_WITH_A_TOKEN) return reply;
    }
  } finally {
    release();
  }
}

/** The page that a browser would end on, one redirect later. Its request stays the one that led there. */
async function landingOf(reply: HttpReply, unit: Unit): Promise<HttpReply> {
  const next = isRedirect(reply) ? resolveUrl(headerValue(reply, 'location') ?? '', reply.url) : undefined;
  const isSafe =
    next &&
    next.origin === reply.url.origin &&
    !unit.scope.check(destinationOf(next)) &&
    !hazardOf(next, unit);
  if (!isSafe) return reply;
  const landing = await unit.http.get(next, { redirected: true });
  return {
    ...landing,
    request: reply.request,
    isLanding: true,
    elapsedMs: reply.elapsedMs + landing.elapsedMs,
  };
}

/** Lists an operation for clean-up, if it is one that may store what it is sent. */
export function noteLeftovers(operation: Operation, unit: Unit): void {
  const isSent = operation.hazard === null && (operation.method === 'POST' || unit.plan.allowsWrites);
  if (isWrite(operation) && isSent) listForCleanup(operation, unit);
}

export function listForCleanup(operation: Operation, unit: Unit): void {
  unit.observe({
    kind: 'leftover',
    data: {
      method: operation.method,
      url: operation.url.replace(/\?.*/s, ''),
      marker: MARKER_PREFIX,
      id: operation.url,
      at: null,
      status: null,
      values: [],
      restores: false,
    },
  });
}
