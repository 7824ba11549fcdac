import { type Attributes, readTags } from '../../web/extract/tags.js';

const RAW_TEXT = new Set(['title', 'textarea', 'style', 'xmp', 'iframe', 'noembed', 'noframes']);
const NAVIGATING = new Set([
  'a href',
  'area href',
  'iframe src',
  'frame src',
  'form action',
  'button formaction',
  'object data',
  'embed src',
]);
const MAX_LANDINGS = 50;

/** A place in a page where a marker came back. */
export type Landing =
  | { context: 'comment' | 'tag' }
  | { context: 'raw text'; tag: string }
  /** `code` is as the script engine gets it, after any entities are decoded. */
  | { context: 'script' | 'event handler'; code: string }
  | { context: 'text' | 'attribute' | 'URL attribute' | 'script source' | 'srcdoc'; value: string }
  /** Not a place, but a result: an element or attribute of the probe's own making. */
  | { context: 'handler of our own' };

/** Parses a page as a browser would, and says in what context each copy of the marker stands. */
export function landingsOf(html: string, marker: string): Landing[] {
  const landings: Landing[] = [];
  let inside: { tag: string; attributes: Attributes } | undefined;
  let text = '';
  const has = (piece: string): boolean =>
    landings.length < MAX_LANDINGS && piece.toLowerCase().includes(marker);
  const endText = (): void => {
    if (has(text)) landings.push(landingInText(text, inside));
    text = '';
  };

  readTags(html, {
    open(tag, attributes) {
      endText();
      inside = { tag, attributes };
      if (attributes.has(`on${marker}`)) landings.push({ context: 'handler of our own' });
      else if (has(tag) || [...attributes.keys()].some(has)) landings.push({ context: 'tag' });
      for (const [name, value] of attributes)
        if (has(value)) landings.push(landingInAttribute(tag, name, value));
    },
    close() {
      endText();
      inside = undefined;
    },
    text(piece) {
      text += piece;
    },
    comment(comment) {
      endText();
      if (has(comment)) landings.push({ context: 'comment' });
    },
    declaration() {},
  });
  endText();
  return landings;
}

function landingInText(text: string, inside: { tag: string; attributes: Attributes } | undefined): Landing {
  const tag = inside?.tag ?? '';
  const isCode =
    tag === 'script' &&
    /^(?:|module|.*(?:java|ecma)script)$/i.test(inside?.attributes.get('type')?.trim() ?? '');
  if (isCode) return { context: 'script', code: text };
  return tag === 'script' || RAW_TEXT.has(tag)
    ? { context: 'raw text', tag }
    : { context: 'text', value: text };
}

function landingInAttribute(tag: string, name: string, value: string): Landing {
  if (name.startsWith('on')) return { context: 'event handler', code: value };
  if (name === 'srcdoc') return { context: 'srcdoc', value };
  if (tag === 'script' && name === 'src') return { context: 'script source', value };
  if (!NAVIGATING.has(`${tag} ${name}`)) return { context: 'attribute', value };
  const [, code] = /^\s*javascript:(.*)/is.exec(value) ?? [];
  return code === undefined ? { context: 'URL attribute', value } : { context: 'event handler', code };
}
