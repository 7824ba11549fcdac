import { unescape as percentDecode } from 'node:querystring';
import { extractAttributes, isSwitch, labelsOf } from './attributes.js';
import { extractCss } from './css.js';
import { Document, type Reference } from './document.js';
import { FormReader } from './forms.js';
import { extractReportUris, refreshTarget } from './headers.js';
import { extractScript } from './script.js';
import { type Attributes, readTags, type TagHandler, TextRun } from './tags.js';
import { extractProse, extractUrls, extractUrlsAndPaths } from './text.js';

const MAX_EMBEDDING_DEPTH = 2;
const MAX_LABELS = 20;
const SLOT_TAGS = 3;
const MAX_META = 100;
const MAX_DATA_URL_LENGTH = 100_000;
// The tokenizer hands their content over as text, although it is markup.
const FALLBACK_TAGS = new Set(['iframe', 'noembed', 'noframes']);

const UNSEEN_TEXT = /sr-only|visually-?hidden|screen-reader|material-(?:icons|symbols)/;
const TAB_CLASS = /(?:^|\s)(?:nav-link|nav-tab|tab)(?:$|\s)/;

export function extractHtml(html: string, document: Document, embedding = 0): void {
  if (embedding > MAX_EMBEDDING_DEPTH) return;
  const reader = new HtmlReader(document, embedding);
  readTags(html, reader);
  reader.finish();
}

class HtmlReader implements TagHandler {
  private readonly forms: FormReader;
  private readonly run = new TextRun();
  private lastOpened = '';
  /** The text of the tag that was last opened is for screen readers, or is the name of an icon. */
  private isTextUnseen = false;
  private lastTags: string[] = [];
  private navigations = 0;
  private readonly openNavigations: number[] = [];
  /** The link or button that the reader is inside, and what a click on it would follow. */
  private clicked: { tag: string; references: Reference[]; text: string } | undefined;

  constructor(
    private readonly document: Document,
    private readonly embedding: number,
  ) {
    this.forms = new FormReader(document);
  }

  open(tag: string, attributes: Attributes): void {
    this.endText();
    this.lastOpened = tag;
    const isSentWithFields = this.forms.sendsFields(tag, attributes);
    this.forms.open(tag, attributes);
    this.isTextUnseen = tag === 'title' || UNSEEN_TEXT.test(attributes.get('class') ?? '');
    if (tag === 'nav') this.openNavigations.push(++this.navigations);
    this.lastTags = [
      ...this.lastTags.slice(1 - SLOT_TAGS),
      tag + (/^[a-z_-]{1,30}/i.exec(attributes.get('class') ?? '')?.[0] ?? ''),
    ];
    if (attributes.size === 0) return;

    const references = extractAttributes(tag, attributes, this.document, isSentWithFields);
    for (const reference of references) reference.slot = this.lastTags.join();
    const isTab = attributes.get('role') === 'tab' || TAB_CLASS.test(attributes.get('class') ?? '');
    const tabBar = this.openNavigations.at(-1) ?? (isTab ? 0 : undefined);
    if (tabBar !== undefined && tag === 'a') for (const reference of references) reference.tabBar = tabBar;
    for (const around of this.clicked?.tag === 'a' && tag !== 'a' ? this.clicked.references : []) {
      if (tag === 'img') around.picture ??= attributes.get('src');
      around.isSwitch ||= isSwitch(attributes);
    }
    if (tag === 'a' || (references.length > 0 && this.clicked?.tag !== 'a'))
      this.clicked = { tag, references, text: '' };
    else this.label(...labelsOf(attributes));

    if (tag === 'base') this.document.base ??= attributes.get('href');
    if (tag === 'meta') this.readMeta(attributes);
    const srcdoc = attributes.get('srcdoc');
    if (srcdoc) extractHtml(srcdoc, this.document, this.embedding + 1);
    const inline = markupInDataUrl(attributes.get('src') ?? attributes.get('data') ?? attributes.get('href'));
    if (inline) this.readInert(inline);
  }

  close(tag: string): void {
    this.endText();
    this.lastOpened = '';
    this.isTextUnseen = false;
    this.forms.close(tag);
    if (tag === 'nav') this.openNavigations.pop();
    if (tag === this.clicked?.tag) this.clicked = undefined;
  }

  text(text: string): void {
    this.run.add(text);
    this.forms.text(text);
  }

  /** A browser does nothing with what is commented out, so its URLs are mere mentions. */
  comment(text: string): void {
    this.endText();
    if (text.includes('<')) this.readInert(text);
    extractUrlsAndPaths(text, this.document);
  }

  declaration(text: string): void {
    extractScript(text, this.document);
  }

  finish(): void {
    this.endText();
    this.forms.finish();
  }

  private readInert(markup: string): void {
    const hidden = new Document();
    extractHtml(markup, hidden, this.embedding + 1);
    for (const reference of hidden.references) this.document.add({ ...reference, use: 'mention' });
    for (const { action, labels, buttons } of hidden.forms) {
      const ofButtons = buttons.flatMap((button) => [button.text, ...button.labels]);
      this.document.add({ url: action, use: 'mention', labels: [...labels, ...ofButtons] });
    }
  }

  private endText(): void {
    const text = this.run.take();
    if (text.trim() === '') return;
    if (this.lastOpened === 'script') extractScript(text, this.document);
    else if (this.lastOpened === 'style') extractCss(text, this.document);
    else if (FALLBACK_TAGS.has(this.lastOpened)) extractHtml(text, this.document, this.embedding + 1);
    else this.readProse(text);
  }

  private readProse(text: string): void {
    if (this.lastOpened === 'title' && this.embedding === 0)
      this.document.title ??= text.trim().slice(0, 1000);
    if (this.clicked) {
      // Each piece is a label, and so is the whole: "Sign <b>out</b>".
      const piece = text.trim().slice(0, 200);
      const whole = `${this.clicked.text} ${piece}`.trim().slice(0, 200);
      this.clicked.text = whole;
      for (const reference of this.isTextUnseen ? [] : this.clicked.references) {
        if (reference.text !== undefined) reference.text = `${reference.text} ${piece}`.trim().slice(0, 200);
      }
      this.label(...new Set([piece, whole]));
    }
    // The text of a link names it, and may look like a path.
    if (this.clicked?.tag === 'a') extractUrls(text, this.document);
    else extractProse(text, this.document);
  }

  private label(...labels: string[]): void {
    // A tag such as <input> is never closed, and has no text of its own.
    if (!this.clicked || ['input', 'img', 'meta', 'link', 'area', 'body', 'html'].includes(this.clicked.tag))
      return;
    for (const reference of this.clicked.references) {
      if (reference.labels && reference.labels.length < MAX_LABELS) reference.labels.push(...labels);
    }
    // The text of a large container labels nothing.
    if (!['a', 'button'].includes(this.clicked.tag)) this.clicked = undefined;
  }

  private readMeta(attributes: Attributes): void {
    const name = (attributes.get('http-equiv') ?? attributes.get('name'))?.trim().toLowerCase();
    const content = attributes.get('content');
    if (name === undefined || content === undefined) return;
    if (this.embedding === 0 && this.document.meta.size < MAX_META) this.document.meta.set(name, content);
    if (name === 'refresh') this.document.add({ url: refreshTarget(content), use: 'link' });
    else if (name.startsWith('content-security-policy')) extractReportUris(content, this.document);
    else if (content.includes('<')) this.readInert(content);
    else extractProse(content.replaceAll(';', ' '), this.document);
  }
}

/** The SVG or HTML that a `data:` URL holds. */
function markupInDataUrl(url = ''): string | undefined {
  const [head, parameters = ''] = /^\s*data:(?:image\/svg\+xml|text\/html)([^,]{0,100}),/i.exec(url) ?? [];
  if (head === undefined) return undefined;
  const data = percentDecode(url.slice(head.length, MAX_DATA_URL_LENGTH));
  return /;base64/i.test(parameters) ? Buffer.from(data, 'base64').toString() : data;
}
