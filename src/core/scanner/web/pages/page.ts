import { type HttpResponse, headerValues } from '../../../platform/net/http-message.js';
import { LIMITS } from '../../../shared/catalogue/limits.js';
import type { Evidence } from '../../../shared/contracts/finding.js';
import type { Redactor } from '../../../shared/redaction/redact.js';
import { truncate } from '../../../shared/support/text.js';
import type { Document, HtmlForm, Reference } from '../extract/document.js';
import { type Content, type ContentKind, readContent } from '../extract/index.js';
import { evidenceOf } from './evidence.js';
import { resolveUrl } from './resolve-url.js';

declare module '../../engine/step.js' {
  interface LeadKinds {
    /** Every response that the crawl has read. It must not be kept: it may hold megabytes. */
    page: Page;
  }
}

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
  /** Links from the start page. */
  depth?: number;
  /** The topmost directory listing that led here. */
  listingRoot: string | null;
  /** The page that it was found on names it without linking to it. */
  isMention?: boolean;
  /** Content discovery found it. */
  isUnlinked?: boolean;
  /** For a start page: the names of the cookies that the site had set before, and so need not set again. */
  cookieNames?: readonly string[];
}

/** A response, read: what the passive checks judge and the crawl follows. */
export class Page {
  readonly url: URL;
  readonly status: number;
  readonly kind: ContentKind;
  readonly document: Document;
  readonly encoding: string;
  readonly links: Link[] = [];
  readonly forms: PageForm[] = [];
  /** Without the user's secrets, so that no excerpt can cut one in two and keep a half. */
  readonly text: string;

  constructor(
    readonly response: HttpResponse,
    readonly context: PageContext,
    private readonly redactor: Redactor,
  ) {
    const content = readContent(response);
    this.url = response.url;
    this.status = response.status;
    this.kind = content.kind;
    this.document = content.document;
    this.encoding = content.encoding;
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
    return headerValues(this.response, name).join(', ') || undefined;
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

  /** The request and the head of the response, and the relevant part of the body if there is one. */
  evidence(summary: string, excerpt?: string): Evidence {
    return evidenceOf(summary, [{ response: this.response, excerpt }], this.redactor);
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

/** A response read on its own, outside the crawl. */
export function pageOf(response: HttpResponse, { redactor }: { redactor: Redactor }): Page {
  return new Page(response, { foundOn: null, isStart: false, listingRoot: null }, redactor);
}
