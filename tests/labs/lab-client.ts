import { CookieJar } from 'tough-cookie';

/** A plain HTTP client for a lab: keeps cookies, follows redirects, and throws on an error status. */
export class LabClient {
  readonly cookies = new CookieJar();

  constructor(
    private readonly origin: string,
    readonly headers: Record<string, string> = {},
  ) {}

  /** Gives the page. With a form, it is a POST. */
  async open(path: string, form?: Record<string, string>): Promise<string> {
    const url = new URL(path, this.origin).href;
    const response = await fetch(url, {
      ...(form && { method: 'POST', body: new URLSearchParams(form) }),
      headers: { ...this.headers, cookie: await this.cookies.getCookieString(url) },
      redirect: 'manual',
    });
    for (const cookie of response.headers.getSetCookie()) await this.cookies.setCookie(cookie, url);
    const [page, location] = [await response.text(), response.headers.get('location')];
    if (response.status >= 400) throw new Error(`${response.status} from ${url}: ${page.slice(-1000)}`);
    return location ? this.open(new URL(location, url).href) : page;
  }

  /** The value of a hidden field of a page, such as its CSRF token. */
  async field(path: string, name: string): Promise<string> {
    const value = new RegExp(`name="${name}" value="([^"]*)"`).exec(await this.open(path))?.[1];
    if (value === undefined) throw new Error(`${path} has no field ${name}`);
    return value;
  }
}
