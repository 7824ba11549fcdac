import { NEVER_SENT, WRITE_REASONS, type WriteReason } from '../../../shared/catalogue/writes.js';
import type { Withheld } from '../../../shared/contracts/observations.js';
import { shellQuote } from '../../../shared/support/text.js';
import { RefusedError } from '../errors.js';
import type { HttpRequest } from '../http-message.js';
import { queryOf } from '../query.js';
import { nameOf } from './describe.js';
import { hasSafeMethod, writeReasonOf } from './effect.js';
import type { LinkFacts } from './link-facts.js';
import { namesAction } from './parameters.js';
import { parseSubmitRule } from './submit-rule.js';
import { destructionAt, isRoute } from './url-signs.js';

/** What the user has allowed beyond reading. */
export interface WritePermission {
  /** The targets, as text. The user has asked for their URLs by name. */
  targets: readonly string[];
  submitsForms: boolean;
  allowsWrites: boolean;
  submit: readonly string[];
  allowedRequests: readonly string[];
}

export const READS_ONLY: WritePermission = {
  targets: [],
  submitsForms: true,
  allowsWrites: false,
  submit: [],
  allowedRequests: [],
};

export type WithheldWrite = Omit<Withheld, 'found_on'>;

/** The class of a request. A read has neither field. */
export interface RequestClass {
  write?: WriteReason;
  /** Given for a write that is not allowed. */
  withheld?: WithheldWrite;
}

/** The gate did not send a write. */
export class WithheldError extends RefusedError {
  constructor(readonly withheld: WithheldWrite) {
    const { method, url, reason, allow_with } = withheld;
    super(`${method} ${url}`, { reason: `Withheld: ${reason}`, allowWith: allow_with, planned: true });
  }
}

const READ: RequestClass = {};

/** Classes each request as a read or a write, and decides whether a write may be sent. It does no I/O. */
export class WritePolicy {
  private readonly submitRules: ((url: URL) => boolean)[];
  private readonly allowedRequests: ReadonlySet<string>;
  private readonly targets = new Set<string>();
  /** By host name, the folder of a target that is not at the root. */
  private readonly roots = new Map<string, string>();

  constructor(
    private readonly permission: WritePermission,
    private readonly links: LinkFacts,
  ) {
    this.submitRules = permission.submit.map(parseSubmitRule);
    this.allowedRequests = new Set(permission.allowedRequests);
    for (const text of permission.targets.filter((target) => /[^/]\/[^/]/.test(target))) {
      const address = text.includes('://') ? text : `http://${text}`;
      if (!URL.canParse(address)) continue;
      const url = new URL(address);
      this.targets.add(placeOf(url));
      this.roots.set(url.hostname, new URL('.', url).pathname);
    }
  }

  /** A probe has the class of the request that it varies: a payload is no sign, and must not hide one. */
  classify(sent: HttpRequest, isSignedIn: boolean): RequestClass {
    const request = sent.original ?? sent;
    const write = this.isTarget(sent) ? undefined : this.reasonOf(request, isSignedIn);
    if (write === undefined) return READ;
    return this.allows(request, write) ? { write } : { write, withheld: withheldOf(request, write) };
  }

  /** The user named this URL as a target. A URL that signs out or deletes is still not probed. */
  private isTarget(sent: HttpRequest): boolean {
    const request = sent.original ?? sent;
    const isNamed = this.targets.size > 0 && this.targets.has(placeOf(request.url));
    return (
      isNamed && !request.sign && hasSafeMethod(request) && !(sent.original && destructionAt(request.url))
    );
  }

  private reasonOf(request: HttpRequest, isSignedIn: boolean): WriteReason | undefined {
    const { url, purpose } = request;
    if (purpose === 'sign-in') return undefined;

    const reason = writeReasonOf(request, {
      isSignedIn,
      isPage: this.links.isPage(url),
      linkSign: this.links.signOf(url),
      root: this.roots.get(url.hostname) ?? '/',
    });
    if (reason && NEVER_SENT.includes(reason)) return reason;
    return this.permission.submitsForms || hasSafeMethod(request) ? reason : 'form';
  }

  private allows(request: HttpRequest, reason: WriteReason): boolean {
    if (!canBeAllowed(reason)) return false;
    if (this.permission.allowsWrites) return true;
    if (isSubmittable(request, reason) && this.submitRules.some((matches) => matches(request.url)))
      return true;
    return this.allowedRequests.size > 0 && this.allowedRequests.has(nameOf(request).id);
  }
}

export function withheldOf(request: HttpRequest, code: WriteReason): WithheldWrite {
  const flag = isSubmittable(request, code)
    ? `--submit ${shellQuote(patternOf(request.url))}`
    : '--allow-writes';
  return {
    ...nameOf(request),
    code,
    reason: WRITE_REASONS[code],
    allow_with: canBeAllowed(code) ? flag : null,
  };
}

/** A page may POST as it loads, but not replace, delete or pay, nor change for a user what its URL says it changes. */
export function mayLoadWithPage(reason: WriteReason, isSignedIn: boolean): boolean {
  return reason !== 'method' && canBeAllowed(reason) && !(isSignedIn && reason === 'action-word');
}

function canBeAllowed(reason: WriteReason): boolean {
  return reason !== 'form' && reason !== 'socket-message' && !NEVER_SENT.includes(reason);
}

function isSubmittable(request: HttpRequest, reason: WriteReason): boolean {
  return reason !== 'method' && (request.method === 'POST' || hasSafeMethod(request));
}

/** Where one script serves a whole application, its path alone would allow too much. */
function patternOf(url: URL): string {
  const routing = [...queryOf(url)].filter(
    ([name, value]) => /^[\w/.-]{1,80}$/.test(value) && (namesAction(name) || isRoute([name, value])),
  );
  return (
    url.pathname + routing.map(([name, value], at) => `${at === 0 ? '?' : '&'}${name}=${value}`).join('')
  );
}

function placeOf({ hostname, pathname, search }: URL): string {
  return hostname + pathname + search;
}
