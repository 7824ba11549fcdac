import { LIMITS } from '../../catalogue/limits.js';
import type { Evidence } from '../../contracts/finding.js';
import { type HttpReply, headerValues } from '../../net/http/reply.js';
import { REDACTED, type Redactor } from '../../support/redact.js';
import { shellQuote, truncate } from '../../support/text.js';
import type { Document, HtmlForm, Reference } from './extract/document.js';
import { type Content, type ContentKind, readContent } from './extract/index.js';
import { resolveUrl } from './resolve-url.js';

const MOST_HEADERS_SHOWN = 40;
const LONGEST_LINE = 400;
const LONGEST_EXCERPT = 800;
const SECRET_HEADER = /auth(?!enticate)|token|secret|session|key|csrf/i;

export interface Link extends Omit<Reference, 'url'> {
  url: URL;
}

export interface PageForm extends Omit<HtmlForm, 'action'> {
  action: URL;
}

export interface PageContext {
  foundOn: string | null;
  /** It is a target, or where a target redirected to. */
  isStart: boolean;
  /** The topmost directory listing that led here. */
  listingRoot: string | null;
}

/** A reply, read: what the passive checks judge and the crawl follows. */
export class Page {
  readonly url: URL;
  readonly status: number;
  readonly kind: ContentKind;
  readonly document: Document;
  readonly links: Link[] = [];
  readonly forms: PageForm[] = [];
  /** Without the user's secrets, so that no excerpt can cut one in two and keep a half. */
  readonly text: string;

  constructor(
    readonly reply: HttpReply,
    readonly context: PageContext,
    private readonly redactor: Redactor,
  ) {
    const content = readContent(reply);
    this.url = reply.url;
    this.status = reply.status;
    this.kind = content.kind;
    this.document = content.document;
    this.text = redactor.removeKnown(content.text);
    this.resolveAll(content);
  }

  /** A page that a browser shows to its user, which is what most security headers protect. */
  get isDocument(): boolean {
    return this.kind === 'html' && this.isSuccess && this.text !== '';
  }

  /** Also the start page, whatever it holds: an API may have no document at all. */
  get isDocumentOrStart(): boolean {
    return this.isDocument || (this.context.isStart && this.isSuccess);
  }

  get isSuccess(): boolean {
    return this.status >= 200 && this.status < 300;
  }

  /** All the values of a header, joined. */
  header(name: string): string | undefined {
    return headerValues(this.reply, name).join(', ') || undefined;
  }

  /** The policies in force, from the header and from the page. */
  get contentSecurityPolicy(): string {
    return [this.header('content-security-policy'), this.document.meta.get('content-security-policy')]
      .filter(Boolean)
      .join(', ');
  }

  /** A target's text, made fit to quote. */
  quote(text: string, length = 200): string {
    return truncate(this.redactor.text(text), length);
  }

  /** The request and the head of the reply, and the telling part of the body if there is one. */
  evidence(summary: string, excerpt?: string): Evidence {
    const { url, reply } = this;
    const ownHeaders = reply.userHeaders.map((name) => `${name}: ${REDACTED}`);
    const request = [`GET ${url.pathname}${url.search} HTTP/1.1`, `Host: ${url.host}`, ...ownHeaders].join(
      '\n',
    );
    const body = excerpt === undefined ? [] : ['', this.quote(excerpt, LONGEST_EXCERPT)];
    const response = [`HTTP/1.1 ${reply.status}`, ...this.headerLines(), ...body].join('\n');
    const flags = [
      url.protocol === 'https:' ? '-sigk' : '-sig',
      ...ownHeaders.flatMap((header) => ['-H', header]),
    ];
    const command = ['curl', ...flags, this.redactor.text(url.href)].map(shellQuote).join(' ');
    return { summary, exchanges: [{ request, response }], command };
  }

  private headerLines(): string[] {
    const lines = Object.keys(this.reply.headers).flatMap((name) =>
      headerValues(this.reply, name).map((value) => {
        if (name === 'set-cookie') return `${name}: ${value.replace(/^([^=;]*=)?[^;]*/, `$1${REDACTED}`)}`;
        return `${name}: ${SECRET_HEADER.test(name) ? REDACTED : value}`;
      }),
    );
    return lines.slice(0, MOST_HEADERS_SHOWN).map((line) => this.quote(line, LONGEST_LINE));
  }

  private resolveAll({ document, encoding }: Content): void {
    const base = resolveUrl(document.base ?? '', this.url) ?? this.url;
    const foundOn = this.context.foundOn === null ? undefined : new URL(this.context.foundOn);
    const runningPage = foundOn?.origin === this.url.origin ? foundOn : base;

    // A long base makes every short link long, so it is the resolved URLs that are counted.
    let bytes = 0;
    for (const reference of document.references) {
      const url = resolveUrl(reference.url, reference.isRelativeToPage ? runningPage : base, encoding);
      bytes += url?.href.length ?? base.href.length;
      if (bytes > LIMITS.linkBytesPerDocument) {
        document.isOverfull = true;
        break;
      }
      if (url) this.links.push({ ...reference, url });
    }
    for (const form of document.forms) {
      const action = form.action.trim() === '' ? this.url : resolveUrl(form.action, base, encoding);
      // With an action such as javascript:, a script sends it.
      this.forms.push(action ? { ...form, action } : { ...form, action: this.url, method: 'SCRIPT' });
    }
  }
}
