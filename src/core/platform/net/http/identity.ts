import type { Cookie } from 'playwright-core';
import type { Credentials, Header } from '../credentials.js';
import { destinationOf } from '../host.js';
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
}

/** What a browser tab starts with. */
export interface BrowserState {
  cookies: Cookie[];
  origins: OriginStorage[];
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

  headersFor(url: URL): Header[] {
    return this.credentials.headersFor(destinationOf(url));
  }

  /** Whether it acts as a user there. */
  isKnownAt(url: URL): boolean {
    return (this.session?.covers(url) ?? false) || this.credentials.identifies(url);
  }

  get browserState(): BrowserState {
    return { cookies: this.cookies.forBrowser(), origins: this.storage };
  }
}
