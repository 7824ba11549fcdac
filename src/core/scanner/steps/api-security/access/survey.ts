import { NetError, RefusedError } from '../../../../platform/net/errors.js';
import { destinationOf } from '../../../../platform/net/host.js';
import type { HttpResponse } from '../../../../platform/net/http-message.js';
import { ANONYMOUS } from '../../../../shared/contracts/sign-in.js';
import type { Unit } from '../../../engine/step.js';
import { pageOf } from '../../../web/pages/page.js';
import { isCsrfHeader } from '../../../web/requests/csrf-tokens.js';
import { noteLinks } from '../../../web/requests/link-signs.js';
import { requestOf } from '../../../web/requests/request-of.js';
import type { RequestTemplate } from '../../../web/requests/request-template.js';
import { slotsOf } from './keys.js';
import { FIRST_BYTES, idOfRead, type Read, viewOf } from './read.js';
import { Visitor } from './visitor.js';

/** The reads of one origin, and what each identity got for them. */
export class Survey {
  readonly reads = new Map<string, Read>();
  readonly nobody = new Visitor(ANONYMOUS);
  readonly users: Visitor[];
  /** By read: why a request for it brought no response. */
  readonly failures = new Map<Read, string>();
  /** The bounds at which something was left out. */
  readonly bounds = new Set<string>();
  /** Why the browser did not see all that an identity is shown. */
  readonly mishaps = new Set<string>();
  private readonly userNames: Map<string, string>;

  constructor(
    readonly origin: string,
    names: readonly string[],
    readonly unit: Unit,
  ) {
    this.users = names.map((name) => new Visitor(name));
    this.userNames = new Map(
      unit.plan.identities.flatMap(({ name, login }) => (login?.user ? [[name, login.user] as const] : [])),
    );
  }

  get visitors(): Visitor[] {
    return [...this.users, this.nobody];
  }

  /** Whatever the user has allowed, only reads are compared. */
  isRead(template: RequestTemplate, { name }: Visitor): boolean {
    const request = requestOf(template);
    return (
      request.url.origin === this.origin &&
      !this.unit.scope.check(destinationOf(request.url)) &&
      this.unit.http.classify({ ...request, as: name }).write === undefined
    );
  }

  add(template: RequestTemplate, isComposed: boolean): Read {
    const id = idOfRead(template);
    const read = this.reads.get(id) ?? {
      id,
      template,
      url: new URL(template.url),
      slots: slotsOf(template),
      isComposed,
      described: [],
      views: new Map(),
    };
    read.isComposed ||= isComposed;
    this.reads.set(id, read);
    return read;
  }

  /** Gives the response, unless the identity has asked before or got none. */
  async ask(read: Read, visitor: Visitor, { again = false } = {}): Promise<HttpResponse | undefined> {
    if ((read.views.has(visitor.name) && !again) || this.failures.has(read)) return undefined;
    try {
      const response = await sendAs(
        withCsrfTokens(read.template, visitor.csrfTokens),
        visitor.name,
        this.unit,
      );
      if (!again) this.note(read, visitor, response);
      return response;
    } catch (error) {
      if (error instanceof NetError) this.failures.set(read, error.message);
      else if (!(error instanceof RefusedError)) throw error;
      return undefined;
    }
  }

  note(read: Read, visitor: Visitor, response: HttpResponse): void {
    const page = pageOf(response, this.unit);
    // This identity's pages may hold action links that no other's did.
    noteLinks(page, this.unit.gate.links, !visitor.isAnonymous);
    read.views.set(visitor.name, viewOf(page, this.userNames));
  }
}

export function sendAs(template: RequestTemplate, name: string, unit: Unit): Promise<HttpResponse> {
  return unit.http.send({ ...requestOf(template), as: name }, { isVisit: true, firstBytes: FIRST_BYTES });
}

/** One identity's CSRF token would get another refused for the wrong reason. */
export function withCsrfTokens(
  template: RequestTemplate,
  own: Readonly<Record<string, string>>,
): RequestTemplate {
  const headers = Object.entries(template.headers).map(([name, value]) => [
    name,
    isCsrfHeader(name) ? (own[name] ?? value) : value,
  ]);
  return { ...template, headers: Object.fromEntries(headers) };
}

export function hasCsrfHeader({ headers }: RequestTemplate): boolean {
  return Object.keys(headers).some(isCsrfHeader);
}
