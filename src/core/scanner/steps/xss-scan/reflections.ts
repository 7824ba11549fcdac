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
const MAX_REFLECTIONS = 50;

/** A place in a page where a marker came back. */
export type Reflection =
  | { context: 'comment' | 'tag' }
  | { context: 'raw text'; tag: string }
  /** `code` is as the script engine gets it, after any entities are decoded. */
  | { context: 'script' | 'event handler'; code: string }
  | { context: 'text' | 'attribute' | 'URL attribute' | 'script source' | 'srcdoc'; value: string }
  /** The probe has made an element or an attribute of its own. */
  | { context: 'handler of our own' };

/** Parses a page as a browser would, and says in what context each copy of the marker stands. */
export function reflectionsOf(html: string, marker: string): Reflection[] {
  const reflections: Reflection[] = [];
  let inside: { tag: string; attributes: Attributes } | undefined;
  let text = '';
  const has = (piece: string): boolean =>
    reflections.length < MAX_REFLECTIONS && piece.toLowerCase().includes(marker);
  const endText = (): void => {
    if (has(text)) reflections.push(reflectionInText(text, inside));
    text = '';
  };

  readTags(html, {
    open(tag, attributes) {
      endText();
      inside = { tag, attributes };
      if (attributes.has(`on${marker}`)) reflections.push({ context: 'handler of our own' });
      else if (has(tag) || [...attributes.keys()].some(has)) reflections.push({ context: 'tag' });
      for (const [name, value] of attributes)
        if (has(value)) reflections.push(reflectionInAttribute(tag, name, value));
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
      if (has(comment)) reflections.push({ context: 'comment' });
    },
    declaration() {},
  });
  endText();
  return reflections;
}

function reflectionInText(
  text: string,
  inside: { tag: string; attributes: Attributes } | undefined,
): Reflection {
  const tag = inside?.tag ?? '';
  const isCode =
    tag === 'script' &&
    /^(?:|module|.*(?:java|ecma)script)$/i.test(inside?.attributes.get('type')?.trim() ?? '');
  if (isCode) return { context: 'script', code: text };
  return tag === 'script' || RAW_TEXT.has(tag)
    ? { context: 'raw text', tag }
    : { context: 'text', value: text };
}

function reflectionInAttribute(tag: string, name: string, value: string): Reflection {
  if (name.startsWith('on')) return { context: 'event handler', code: value };
  if (name === 'srcdoc') return { context: 'srcdoc', value };
  if (tag === 'script' && name === 'src') return { context: 'script source', value };
  if (!NAVIGATING.has(`${tag} ${name}`)) return { context: 'attribute', value };
  const [, code] = /^\s*javascript:(.*)/is.exec(value) ?? [];
  return code === undefined ? { context: 'URL attribute', value } : { context: 'event handler', code };
}
