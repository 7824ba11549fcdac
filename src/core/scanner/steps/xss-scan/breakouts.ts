import { unescape as percentDecode } from 'node:querystring';
import { type Reflection, reflectionsOf } from './reflections.js';
import { runsMarker, tokenAt } from './script-context.js';
import { closersOf, standsAlone } from './style-context.js';

/** Makes the value that would leave a context. It is inert: an unknown element, event, function, rule or host. */
export type Breakout = (marker: string) => string;

/** `script`: a visitor's browser would run it. `content`: it would only restyle the page or change where it sends and loads. */
export type Effect = 'script' | 'content';

const MAX_OTHER_PARAMETERS = 2;

export const element: Breakout = (marker) => `<${marker} on${marker}=1>`;
export const call: Breakout = (marker) => `${marker}(1)`;
const script: Breakout = (marker) => `<script>${call(marker)}</script>`;
const after =
  (closing: string): Breakout =>
  (marker) =>
    closing + element(marker);

// The first suits all three ways of quoting; the others are for filters that reject a quote, spaces or handlers.
const OUT_OF_ATTRIBUTE: Breakout[] = [
  (marker) => `x"' on${marker}=1 y='"`,
  (marker) => `x"on${marker}="1`,
  (marker) => `x'on${marker}='1`,
  (marker) => `x on${marker}=1`,
  after(`x"'>`),
  (marker) => `x"'>${script(marker)}`,
  (marker) => `x><${marker}/on${marker}=1>`,
];

export const commonElements: Breakout = (marker) =>
  ['b', 'a', 'p', 'div', 'img'].map((tag) => `<${tag} on${marker}=1></${tag}>`).join('');

// After the first: for filters that take out closed tags, that allow some tags with any attribute, or that take out handlers.
const OUT_OF_TEXT: Breakout[] = [element, (marker) => `<${marker}/on${marker}=1 `, commonElements, script];

// For a value that begins the URL, follows its first slash, its scheme or its host, or is a label of that host.
const TO_OTHER_HOST: Breakout[] = ['//', 'https://', '/', '', '.'].map(
  (start) => (marker) => `${start}${marker}.invalid/`,
);

/** The breakouts that could give this effect where a plain marker was reflected, the likeliest first. */
export function breakoutsFrom(reflection: Reflection, plain: string, effect: Effect): Breakout[] {
  if (effect === 'content') return toContent(reflection, plain);
  return [...toScript(reflection, plain), ...(reflection.isFromScript ? [] : outOfMarkup(reflection))];
}

/** The breakouts that work by ending the text, the attribute or the string that holds the value. */
export function waysOutOf(reflection: Reflection, plain: string): Breakout[] {
  const isInString = 'code' in reflection && tokenAt(reflection.code, plain)?.kind === 'StringLiteral';
  return [...(isInString ? outOfCode(reflection.code, plain) : []), ...outOfMarkup(reflection)];
}

/** Those that stay within the attribute or the element. */
function toScript(reflection: Reflection, plain: string): Breakout[] {
  switch (reflection.context) {
    case 'script':
    case 'event handler':
      return outOfCode(reflection.code, plain);
    case 'URL attribute':
    case 'form action':
      return reflection.value.startsWith(plain) ? [(marker) => `javascript:${call(marker)}`] : [];
    case 'script source':
    case 'request URL':
      return toOtherHost(reflection.value, plain);
    case 'function name':
      return [call];
    case 'srcdoc':
      return [element];
    default:
      return [];
  }
}

function outOfMarkup(reflection: Reflection): Breakout[] {
  switch (reflection.context) {
    case 'text':
      return OUT_OF_TEXT;
    case 'comment':
      return [after('-->'), after('--!>')];
    case 'raw text':
      return [after(`</${reflection.tag}>`)];
    case 'script':
    case 'style':
      return [after(`</${reflection.context}>`)];
    case 'tag':
      return [(marker) => `x on${marker}=1 y`, after('x>')];
    default:
      return OUT_OF_ATTRIBUTE;
  }
}

function toContent(reflection: Reflection, plain: string): Breakout[] {
  if (reflection.context === 'function name') return [(marker) => marker];
  if (!('value' in reflection)) return [];
  const { context, value } = reflection;
  const at = value.toLowerCase().indexOf(plain);
  switch (context) {
    case 'style':
      return [(marker) => `x${closersOf(value.slice(0, at))}{}${marker}{--${marker}:1}`];
    case 'style attribute':
      return [(marker) => `x${closersOf(value.slice(0, at))};--${marker}:1;`];
    case 'form action':
    case 'base URL':
    case 'stylesheet URL':
    case 'object URL':
    case 'request URL':
      return toOtherHost(value, plain);
    case 'script source': {
      // A later parameter may name the function that the script calls, and the first of two counts.
      const names =
        reflection.isFromScript && /\?/.test(value.slice(0, at)) ? value.slice(at).match(/&\w+=/g) : [];
      return (names ?? []).slice(0, MAX_OTHER_PARAMETERS).map((name) => (marker) => `x${name}${marker}`);
    }
    default:
      return [];
  }
}

function toOtherHost(url: string, plain: string): Breakout[] {
  return TO_OTHER_HOST.filter((breakout) => isAtHostOf(url.replace(plain, breakout(plain)), plain)).slice(
    0,
    2,
  );
}

function isAtHostOf(url: string, marker: string): boolean {
  const base = 'https://site.invalid/';
  return URL.canParse(url, base) && `.${new URL(url, base).hostname}`.endsWith(`.${marker}.invalid`);
}

function outOfCode(code: string, plain: string): Breakout[] {
  const token = tokenAt(code, plain);
  switch (token?.kind) {
    case 'Identifier':
      return [call];
    case 'TemplateLiteral':
      return [(marker) => `\${${call(marker)}}`];
    case 'RegularExpression':
      return [
        (marker) => `x/-${call(marker)}-/x`,
        (marker) => `x]/-${call(marker)}-/[x`,
        (marker) => `x)/-${call(marker)}-/(x`,
      ];
    case 'StringLiteral': {
      const quote = token.text.charAt(0);
      // The last two are for code that escapes the quote but not the backslash.
      return [
        (marker) => `${quote}-${call(marker)}-${quote}`,
        (marker) => `\\${quote}-${call(marker)}//`,
        (marker) => `\\${quote}-${call(marker)})//`,
      ];
    }
    default:
      return [(marker) => `\n${call(marker)}//`, (marker) => `*/${call(marker)}/*`, call];
  }
}

/**
 * Whether every copy of a probe came back whole, as mere data, so that other ways out would too. Of an attribute,
 * only a probe for all three ways of quoting shows that: a quote is data in a value that has none.
 */
export function isEncoded(probe: string, copies: readonly Reflection[]): boolean {
  const isTelling = ({ context }: Reflection): boolean =>
    context === 'text' ? probe.includes('<') : context !== 'style' && /"'.* /.test(probe);
  const isWhole = (copy: Reflection): boolean =>
    'value' in copy &&
    [copy.value, percentDecode(copy.value.replaceAll('+', ' '))].some((value) => value.includes(probe));
  return copies.every((copy) => isTelling(copy) && isWhole(copy));
}

/** Whether a browser would take this part of a probe for more than data. */
export function hasEffect(reflection: Reflection, marker: string, effect: Effect): boolean {
  switch (reflection.context) {
    case 'handler of our own':
      return effect === 'script';
    case 'script':
    case 'event handler':
      return effect === 'script' && runsMarker(reflection.code, marker);
    case 'script source':
      return effect === 'script' && isAtHostOf(reflection.value, marker);
    case 'srcdoc':
      return reflectionsOf(reflection.value, marker).some(
        (inner) => inner.context !== 'srcdoc' && hasEffect(inner, marker, effect),
      );
    case 'style':
      return effect === 'content' && standsAlone(reflection.value, new RegExp(`(?<=\\})${marker}\\{--`));
    case 'style attribute':
      return effect === 'content' && standsAlone(reflection.value, new RegExp(`(?<=^|; ?)--${marker}:`));
    case 'form action':
    case 'base URL':
    case 'stylesheet URL':
    case 'object URL':
    case 'request URL':
      return effect === 'content' && isAtHostOf(reflection.value, marker);
    case 'function name':
      return effect === 'content';
    default:
      return false;
  }
}
