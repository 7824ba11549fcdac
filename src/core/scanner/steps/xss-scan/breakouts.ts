import { unescape as percentDecode } from 'node:querystring';
import { type Reflection, reflectionsOf } from './reflections.js';
import { runsMarker, tokenAt } from './script-context.js';

/** Makes the value that would leave a context. It is inert: an unknown element, event or function. */
export type Breakout = (marker: string) => string;

const element: Breakout = (marker) => `<${marker} on${marker}=1>`;
const script: Breakout = (marker) => `<script>${marker}(1)</script>`;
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
];

// After the first: for filters that take out closed tags, that allow some tags with any attribute, or that take out handlers.
const OUT_OF_TEXT: Breakout[] = [
  element,
  (marker) => `<${marker}/on${marker}=1 `,
  (marker) => ['b', 'a', 'p'].map((tag) => `<${tag} on${marker}=1></${tag}>`).join(''),
  script,
];

/** The breakouts for the context in which a plain marker was reflected, the likeliest first. */
export function breakoutsFrom(reflection: Reflection, plain: string): Breakout[] {
  switch (reflection.context) {
    case 'text':
      return OUT_OF_TEXT;
    case 'comment':
      return [after('-->'), after('--!>')];
    case 'raw text':
      return [after(`</${reflection.tag}>`)];
    case 'script':
      return [...outOfCode(reflection.code, plain), after('</script>')];
    case 'event handler':
      return [...outOfCode(reflection.code, plain), ...OUT_OF_ATTRIBUTE];
    case 'URL attribute':
      return [
        ...(reflection.value.startsWith(plain) ? [(marker: string) => `javascript:${marker}(1)`] : []),
        ...OUT_OF_ATTRIBUTE,
      ];
    case 'script source':
      return [
        ...(reflection.value.startsWith(plain) ? [(marker: string) => `//${marker}.invalid/`] : []),
        ...OUT_OF_ATTRIBUTE,
      ];
    case 'srcdoc':
      return [element, ...OUT_OF_ATTRIBUTE];
    case 'tag':
      return [(marker) => `x on${marker}=1 y`, after('x>')];
    default:
      return OUT_OF_ATTRIBUTE;
  }
}

function outOfCode(code: string, plain: string): Breakout[] {
  const token = tokenAt(code, plain);
  if (token?.kind === 'Identifier') return [(marker) => `${marker}(1)`];
  if (token?.kind === 'TemplateLiteral') return [(marker) => `\${${marker}(1)}`];
  if (token?.kind !== 'StringLiteral') {
    return [(marker) => `\n${marker}(1)//`, (marker) => `*/${marker}(1)/*`];
  }
  const quote = token.text.charAt(0);
  // The last two are for code that escapes the quote but not the backslash.
  return [
    (marker) => `${quote}-${marker}(1)-${quote}`,
    (marker) => `\\${quote}-${marker}(1)//`,
    (marker) => `\\${quote}-${marker}(1))//`,
  ];
}

/** Whether every copy of a probe with markup in it came back whole, as mere data. Other ways out would too. */
export function isEncoded(probe: string, copies: readonly Reflection[]): boolean {
  const isWhole = (copy: Reflection): boolean =>
    ['text', 'attribute', 'URL attribute'].includes(copy.context) &&
    'value' in copy &&
    [copy.value, percentDecode(copy.value.replaceAll('+', ' '))].some((value) => value.includes(probe));
  return /[<"]/.test(probe) && copies.every(isWhole);
}

/** Whether a browser would take part of the probe for markup or code. */
export function hasBrokenOut(html: string, marker: string, depth = 0): boolean {
  return reflectionsOf(html, marker).some((reflection) => {
    switch (reflection.context) {
      case 'handler of our own':
        return true;
      case 'script':
      case 'event handler':
        return runsMarker(reflection.code, marker);
      case 'script source':
        return reflection.value.startsWith(`//${marker}.invalid/`);
      case 'srcdoc':
        return depth === 0 && hasBrokenOut(reflection.value, marker, 1);
      default:
        return false;
    }
  });
}
