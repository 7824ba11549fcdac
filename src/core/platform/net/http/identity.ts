import type { Cookie } from 'playwright-core';
import { type Credentials, type Header, without } from '../credentials.js';
import { destinationOf } from '../host.js';
import type { HttpRequest, HttpResponse } from '../http-message.js';
import type { RequestClass } from '../writes/policy.js';
import { CookieStore } from './cookies.js';
import type { Session } from './session.js';

/** Someone whom requests can be made as. */
export interface IdentityDefinition {
  name: string;
  credentials: Credentials;
  /** Signs in, and keeps signed in. */
  session?: Session;
}

type StorageItems = { name: string; value: string }[];

export interface OriginStorage {
  origin: string;
  localStorage: StorageItems;
  sessionStorage?: StorageItems;
  /** In Playwright's own format. */
  indexedDB?: unknown[];
}

/** What a browser tab starts with. */
export interface BrowserState {
  cookies: Cookie[];
  origins: OriginStorage[];
}

/** How a session sends its own requests, which do not wait for it. Writes are refused. */
export interface SessionChannel {
  identity: Identity;
  /** As for a signed-in user. */
  classify(request: HttpRequest): RequestClass;
  /** With the identity's headers and cookies, which keeps those that it gets. */
  send(request: HttpRequest): Promise<HttpResponse>;
  /** With the headers that the user gave, and these cookies alone. */
  sendWithoutSession(request: HttpRequest, cookies: CookieStore): Promise<HttpResponse>;
}

/** An identity with all that sites have given it. Identities share none of this. */
export class Identity {
  readonly name: string;
  readonly session: Session | undefined;
  readonly cookies = new CookieStore();
  storage: OriginStorage[] = [];
  private readonly credentials: Credentials;

  constructor({ name, credentials, session }: IdentityDefinition) {
    this.name = name;
    this.credentials = credentials;
    this.session = session;
  }

  /** Those that the user gave. */
  givenHeadersFor(url: URL): Header[] {
    return this.credentials.isEmpty ? [] : this.credentials.headersFor(destinationOf(url));
  }

  headersFor(url: URL, method?: string): Header[] {
    const [given, ofSession] = [this.givenHeadersFor(url), this.session?.headersFor(url, method)];
    return ofSession?.length ? [...without(given, ofSession), ...ofSession] : given;
  }

  /** Whether it acts as a user there. */
  isKnownAt(url: URL): boolean {
    return (this.session?.covers(url) ?? false) || this.credentials.identifies(url);
  }

  get browserState(): BrowserState {
    return { cookies: this.cookies.forBrowser(), origins: this.storage };
  }
}
