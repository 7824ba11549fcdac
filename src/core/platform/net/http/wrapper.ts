import type { HttpRequest, HttpResponse } from '../http-message.js';
import type { RequestClass } from '../writes/policy.js';
import type { Http } from './client.js';
import type { Burst, SendOptions } from './send-options.js';

/** Base class for decorators of the gate's HTTP client, which override `send`. */
export abstract class HttpWrapper implements Http {
  constructor(protected readonly http: Http) {}

  abstract send(request: HttpRequest, options?: SendOptions): Promise<HttpResponse>;

  get(url: URL, options?: SendOptions): Promise<HttpResponse> {
    return this.send({ url }, { isVisit: true, ...options });
  }

  /** Sends none, so that every request passes `send`. */
  async sendBurst(_urls: readonly URL[], _options?: SendOptions): Promise<Burst> {
    return { statuses: new Map(), hasFailed: false };
  }

  classify(request: HttpRequest): RequestClass {
    return this.http.classify(request);
  }

  hasIdentity(url: URL, as?: string): boolean {
    return this.http.hasIdentity(url, as);
  }

  sendsUserHeaders(url: URL, as?: string): boolean {
    return this.http.sendsUserHeaders(url, as);
  }

  isSignedIn(url: URL): boolean {
    return this.http.isSignedIn(url);
  }

  get isSessionProven(): boolean {
    return this.http.isSessionProven;
  }

  userParameterAt(url: URL, as?: string): ReturnType<Http['userParameterAt']> {
    return this.http.userParameterAt(url, as);
  }

  get landing(): URL | undefined {
    return this.http.landing;
  }

  get signIns(): number {
    return this.http.signIns;
  }

  cookieNamesFor(url: URL): string[] {
    return this.http.cookieNamesFor(url);
  }

  cookiesFor(url: URL): ReturnType<Http['cookiesFor']> {
    return this.http.cookiesFor(url);
  }

  hasUserHeader(url: URL, name: string): boolean {
    return this.http.hasUserHeader(url, name);
  }

  credentialsFor(url: URL, as?: string): string[] {
    return this.http.credentialsFor(url, as);
  }

  hasCrossSiteCredentials(url: URL): boolean {
    return this.http.hasCrossSiteCredentials(url);
  }
}
