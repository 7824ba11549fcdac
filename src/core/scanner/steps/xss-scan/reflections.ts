import { type Attributes, readTags } from '../../web/extract/tags.js';

const RAW_TEXT = new Set(['title', 'textarea', 'xmp', 'iframe', 'noembed', 'noframes']);
const URL_CONTEXTS = new Map<string, UrlContext>([
  ['a href', 'URL attribute'],
  ['a xlink:href', 'URL attribute'],
  ['area href', 'URL attribute'],
  ['iframe src', 'URL attribute'],
  ['frame src', 'URL attribute'],
  ['object data', 'object URL'],
  ['embed src', 'object URL'],
  ['form action', 'form action'],
  ['button formaction', 'form action'],
  ['input formaction', 'form action'],
  ['script src', 'script source'],
  ['script href', 'script source'],
  ['script xlink:href', 'script source'],
  ['base href', 'base URL'],
  ['link href', 'stylesheet URL'],
]);
const MAX_REFLECTIONS = 50;

type UrlContext =
  'URL attribute' | 'form action' | 'script source' | 'base URL' | 'stylesheet URL' | 'object URL';

/** A place in a page where a marker came back. */
export type Reflection = (
  | { context: 'tag' }
  | { context: 'comment'; value: string }
  | { context: 'raw text'; tag: string; value: string }
  /** `code` is as the script engine gets it, after any entities are decoded. */
  | { context: 'script' | 'event handler'; code: string }
  | { context: 'text' | 'attribute' | 'srcdoc' | 'style' | 'style attribute' | UrlContext; value: string }
  /** The probe has made an element or an attribute of its own. */
  | { context: 'handler of our own' }
  /** Only a browser shows these two. */
  | { context: 'request URL'; value: string }
  | { context: 'function name' }
) & {
  /** A script has handed the value over, so there is no markup around it to leave. */
  isFromScript?: boolean;
};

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
      if (reflections.length < MAX_REFLECTIONS)
        reflections.push(...reflectionsInTag(tag, attributes, marker));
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
      if (has(comment)) reflections.push({ context: 'comment', value: comment });
    },
    declaration() {},
  });
  endText();
  return reflections;
}

export function reflectionsInTag(tag: string, attributes: Attributes, marker: string): Reflection[] {
  const has = (piece: string): boolean => piece.toLowerCase().includes(marker);
  const reflections: Reflection[] = [];
  if (attributes.has(`on${marker}`)) reflections.push({ context: 'handler of our own' });
  else if (has(tag) || [...attributes.keys()].some(has)) reflections.push({ context: 'tag' });
  for (const [name, value] of attributes)
    if (has(value)) reflections.push(reflectionInAttribute(tag, attributes, name, value));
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
  if (tag === 'style') return { context: 'style', value: text };
  return tag === 'script' || RAW_TEXT.has(tag)
    ? { context: 'raw text', tag, value: text }
    : { context: 'text', value: text };
}

function reflectionInAttribute(tag: string, all: Attributes, name: string, value: string): Reflection {
  if (name.startsWith('on')) return { context: 'event handler', code: value };
  if (name === 'style') return { context: 'style attribute', value };
  // What a sandboxed frame holds cannot reach the page, unless it has both rights.
  const isSandboxed = ['allow-scripts', 'allow-same-origin'].some(
    (right) => all.get('sandbox')?.includes(right) === false,
  );
  if (name === 'srcdoc' && !isSandboxed) return { context: 'srcdoc', value };
  const context = URL_CONTEXTS.get(`${tag} ${name}`);
  if (!context || isSandboxed || (tag === 'link' && !/\bstylesheet\b/i.test(all.get('rel') ?? '')))
    return { context: 'attribute', value };
  return context === 'URL attribute' || context === 'form action'
    ? reflectionInLink(value, context)
    : { context, value };
}

/** For a URL that the browser goes to, and so runs if it is a script. */
export function reflectionInLink(value: string, context: UrlContext = 'URL attribute'): Reflection {
  const [, code] = /^\s*javascript:(.*)/is.exec(value) ?? [];
  return code === undefined ? { context, value } : { context: 'event handler', code };
}
