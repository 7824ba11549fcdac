import { ANONYMOUS, DEFAULT_IDENTITY } from '../../../shared/contracts/sign-in.js';
import { Credentials } from '../credentials.js';
import { queryOf } from '../query.js';
import type { Pair } from '../writes/parameters.js';
import { crossSiteCredentials } from './cross-site.js';
import { type BrowserState, Identity, type IdentityDefinition } from './identity.js';

export interface IdentitiesOptions {
  /** The first is the default. */
  identities: readonly IdentityDefinition[];
  signsInTogether?: boolean;
}

/** Whom a client's requests are made as, and what credentials they carry. */
export class Identities {
  private readonly identities: Identity[];
  private readonly first: Identity;
  private readonly signsInTogether: boolean;

  constructor({ identities, signsInTogether = false }: IdentitiesOptions) {
    this.identities = identities.map((definition) => new Identity(definition));
    this.first =
      this.identities[0] ?? new Identity({ name: DEFAULT_IDENTITY, credentials: new Credentials([]) });
    this.signsInTogether = signsInTogether;
  }

  /** Whether requests to this URL carry headers of the user's. */
  sendsUserHeaders(url: URL, as?: string): boolean {
    return this.identityOf(as).headersFor(url).length > 0;
  }

  /** Whether the scan acts as a user there, and so has the rights to do harm with a mere link. */
  hasIdentity(url: URL, as?: string): boolean {
    return this.identityOf(as).isKnownAt(url);
  }

  /** Whether requests to this URL carry anything that could be a session. */
  isSignedIn(url: URL): boolean {
    return this.sendsUserHeaders(url) || this.first.cookies.keptFor(url).length > 0;
  }

  /** How often the first identity has signed in. */
  get signIns(): number {
    return this.first.session?.generation ?? 0;
  }

  /** The names of the cookies that the site itself has set for this URL, as during the sign-in. */
  cookieNamesFor(url: URL): string[] {
    return this.first.cookies.keptFor(url).map(({ key }) => key);
  }

  get isSessionProven(): boolean {
    return this.first.session?.isProven ?? false;
  }

  /** Where the first identity's sign-in led. */
  get landing(): URL | undefined {
    return this.first.session?.landing;
  }

  /** The session's parameter for the user's name, if this URL has it. */
  userParameterAt(url: URL, as?: string): Pair | undefined {
    const { session } = this.identityOf(as);
    const pair = session?.userParameter;
    return pair && session.covers(url) && queryOf(url).has(pair[0]) ? pair : undefined;
  }

  /** The values of the user's headers and of the site's cookies that requests to this URL carry. */
  credentialsFor(url: URL, as?: string): string[] {
    const identity = this.identityOf(as);
    return [...identity.headersFor(url), ...identity.cookies.keptFor(url)].map(({ value }) => value);
  }

  /** @param name In lower case. */
  hasUserHeader(url: URL, name: string): boolean {
    return this.first.headersFor(url).some((header) => header.name.toLowerCase() === name);
  }

  /** The cookies that requests to this URL carry, the user's own first. */
  cookiesFor(url: URL): { name: string; value: string; isHttpOnly: boolean }[] {
    const { cookies } = this.first;
    const own = this.first.headersFor(url).find(({ name }) => name.toLowerCase() === 'cookie');
    const hidden = cookies.keptFor(url).flatMap(({ key, httpOnly }) => (httpOnly ? key : []));
    return (cookies.headerFor(url, own?.value)?.split('; ') ?? []).flatMap((pair) => {
      const [, name, value = ''] = /^([^=]+)=(.*)$/.exec(pair) ?? [];
      return name === undefined ? [] : { name, value, isHttpOnly: hidden.includes(name) };
    });
  }

  /** Whether a browser in our place would add credentials to a form that another site posts here. */
  hasCrossSiteCredentials(url: URL): boolean {
    return crossSiteCredentials(this.first.headersFor(url), this.first.cookies.keptFor(url)).length > 0;
  }

  async browserStateOf(as?: string): Promise<BrowserState> {
    if (as === ANONYMOUS) return { cookies: [], origins: [] };
    await this.signIn(as);
    return this.identityOf(as).browserState;
  }

  /** One after another, so that a wrong password of any identity stops the scan at its start. */
  protected async signIn(as: string | undefined): Promise<void> {
    for (const { session } of this.signsInTogether ? this.identities : [this.identityOf(as)])
      await session?.ready();
  }

  /** An anonymous request is classed as carefully as the first identity's, which it is compared with. */
  protected identityOf(as: string | undefined): Identity {
    if (as === undefined || as === ANONYMOUS) return this.first;
    const identity = this.identities.find(({ name }) => name === as);
    if (!identity) throw new Error(`This scan has no identity "${as}"`);
    return identity;
  }
}
