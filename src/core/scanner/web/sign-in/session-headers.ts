import { type Header, isCredential, secretsOf } from '../../../platform/net/credentials.js';
import type { HttpRequest, HttpResponse } from '../../../platform/net/http-message.js';
import { MARKER_PREFIX } from '../../../shared/catalogue/marker.js';
import { claimsOf } from '../../engine/identity.js';
import type { Digest } from './digest.js';

const MIN_TOKEN_LENGTH = 12;
const MAX_TOKENS = 2000;
/** These belong to one request or one page. Sent everywhere, a CSRF token would also hide its own check. */
const NO_SESSION = /csrf|xsrf|verification|idempoten|captcha|nonce|^cookie$/i;

/** The headers that carry a session, for each origin that the application itself sends them to. */
export class SessionHeaders {
  /** When the first of its tokens says that it runs out. */
  expiresAt = Infinity;
  digest: Digest | undefined;
  private readonly byOrigin = new Map<string, Map<string, string>>();
  /** Every value that has carried the session, and whether a sign-in has come since. */
  private readonly known = new Map<string, { isRetired: boolean }>();

  constructor(private readonly redact: (secrets: string[]) => void) {}

  get names(): string[] {
    const names = [...this.byOrigin.values()].flatMap((headers) => [...headers.keys()]);
    return [...new Set([...names, ...(this.digest ? ['authorization'] : [])])];
  }

  for(url: URL, method = 'GET'): Header[] {
    if (this.digest?.origin === url.origin)
      return [{ name: 'authorization', value: this.digest.authorization(url, method) }];
    return [...(this.byOrigin.get(url.origin) ?? [])].map(([name, value]) => ({ name, value }));
  }

  set(origin: string, { name, value }: Header): void {
    this.byOrigin.set(origin, (this.byOrigin.get(origin) ?? new Map()).set(name.toLowerCase(), value));
    if (this.known.size < MAX_TOKENS) this.known.set(value, { isRetired: false });
    // The last part is the token without its scheme.
    this.redact(secretsOf({ name: 'Authorization', value }).slice(/^\S+ \S+$/.test(value) ? 1 : 0));
    const { exp } = claimsOf(value);
    if (typeof exp === 'number' && exp * 1000 > Date.now())
      this.expiresAt = Math.min(this.expiresAt, exp * 1000);
  }

  clear(): void {
    this.byOrigin.clear();
    for (const token of this.known.values()) token.isRetired = true;
    this.digest = undefined;
    this.expiresAt = Infinity;
  }

  /** Takes over the tokens of a page's request, if the application accepted it. */
  learn({ url, headers }: HttpRequest, { status }: HttpResponse): void {
    for (const header of status < 300 ? tokensIn(headers) : []) {
      // A tab may still send a token that another has replaced.
      const isOlder = this.known.has(header.value) && this.byOrigin.get(url.origin)?.has(header.name);
      if (!isOlder) this.set(url.origin, header);
    }
  }

  /** Without the tokens that the session has or once had, so that the gate adds its present ones. */
  strip(request: HttpRequest): HttpRequest {
    const present = this.byOrigin.get(request.url.origin);
    if (!present) return request;
    const isOwn = ([name, value]: [string, string]): boolean =>
      present.get(name) === value || (present.has(name) && this.known.get(value)?.isRetired === true);
    const headers = Object.entries(request.headers ?? {}).filter((header) => !isOwn(header));
    return { ...request, headers: Object.fromEntries(headers) };
  }
}

function tokensIn(headers: HttpRequest['headers'] = {}): Header[] {
  return Object.entries(headers)
    .map(([name, value]) => ({ name, value }))
    .filter(({ name, value }) => {
      const token = value.split(' ').at(-1) ?? '';
      // A page may have taken a probe for its token.
      const isToken = token.length >= MIN_TOKEN_LENGTH && !token.includes(MARKER_PREFIX);
      return isToken && isCredential({ name, value }) && !NO_SESSION.test(name);
    });
}
