import { LIMITS } from '../../../shared/catalogue/limits.js';

/** How a browser would use a URL: follow it, run it in the page, show it, or none of these by itself. */
export type Use = 'link' | 'active' | 'passive' | 'mention';

export interface Reference {
  /** As written, and not yet resolved. */
  url: string;
  use: Use;
  /** What the page calls it: the text of a link, its title, its classes. */
  labels?: string[];
  /** The page asks for confirmation before following it. */
  asksFirst?: boolean;
  /** A script sends it with another method than GET, which may mean something else at the same URL. */
  scripted?: { method: string; body: string };
  /** What the page's library adds to the request, by lower-case name. */
  headers?: Record<string, string>;
  /** For what can be clicked: the text that a user sees on it. */
  text?: string;
  /** The address of the image on it. */
  picture?: string;
  isButton?: boolean;
  /** It shows a state that a click on it changes, as a radio button in a menu does. */
  isSwitch?: boolean;
  /** Which of the page's bars of navigation it stands in. Tabs outside any `<nav>` share 0. */
  tabBar?: number;
  /** A sitemap lists it, or the page names it as its own address. */
  isListedPage?: boolean;
  /** A string in a script file is relative to the page that runs the script. */
  isRelativeToPage?: boolean;
  isSitemap?: boolean;
  /** The last tags before it, which are the same for each link of a list. */
  slot?: string;
}

export interface Control {
  name: string;
  type: string;
  /** For a list, that of its chosen option, or else of its first that has one. */
  value: string;
  /** For a list: the values that it sends. */
  options?: string[];
  /** The page has ticked it, or selected one of its options. */
  isChosen: boolean;
  isRequired: boolean;
  isReadOnly: boolean;
  isDisabled: boolean;
  autocomplete: string;
  /** Its own attributes keep it from the user's eyes or keyboard. */
  isOutOfReach: boolean;
}

export interface Button {
  control: Control;
  text: string;
  /** Its title and its classes, and those of its icon. */
  labels: string[];
  asksFirst: boolean;
}

export interface HtmlForm {
  action: string;
  method: string;
  /** Its markup names GET, which is otherwise only the default. */
  declaresGet?: boolean;
  enctype: string;
  acceptCharset: string;
  headers?: Reference['headers'];
  /** Every control that has a name, in the page's order. */
  fields: Control[];
  buttons: Button[];
  labels: string[];
  asksFirst: boolean;
  /** Its markup calls it a search. */
  isSearch: boolean;
  /** It has more controls than are read. */
  isCut: boolean;
}

const MAX_FORMS = 200;

/** What a response holds, gathered within bounds. */
export class Document {
  readonly references: Reference[] = [];
  readonly forms: HtmlForm[] = [];
  /** By lower-case `name` or `http-equiv`. */
  readonly meta = new Map<string, string>();
  base: string | undefined;
  title: string | undefined;
  /** It holds more than the bounds allow, and the rest was passed over. */
  isOverfull = false;
  pathsInProse = 0;
  private links = 0;
  private readonly seen = new Set<string>();

  /** Gives the reference as kept, to which labels can still be added. */
  add(reference: Reference): Reference | undefined {
    // Markup within a string, as JSON carries it, has passed no parser.
    if (reference.use === 'mention') reference.url = reference.url.replaceAll('&amp;', '&');
    const { url, use, labels } = reference;
    if (url.length > LIMITS.urlLength || url.trim() === '') return undefined;
    if (!labels && this.seen.has(use + url)) return undefined;
    const hasRoom =
      this.references.length < LIMITS.urlsPerDocument && (!labels || this.links++ < LIMITS.linksPerPage);
    if (!hasRoom) {
      this.isOverfull = true;
      return undefined;
    }
    if (!labels) this.seen.add(use + url);
    this.references.push(reference);
    return reference;
  }

  addForm(form: HtmlForm): void {
    if (this.forms.length < MAX_FORMS) this.forms.push(form);
  }
}
