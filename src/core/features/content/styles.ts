import type { PageId } from '../../shared/catalogue/site.js';
import { ParapetError } from '../../shared/support/errors.js';

const COMMENT = /\/\*[\s\S]*?\*\//;
const STRING = /"(?:[^"\\\n\r\f]|\\.)*"|'(?:[^'\\\n\r\f]|\\.)*'/;
const INLINE_IMAGE = /\burl\((?<quote>["']?)data:image\/(?:png|jpeg|gif|webp);base64,[\w+/=]*\k<quote>\)/;

/** The parts in which brackets and names mean nothing. */
const INERT = [COMMENT, STRING, INLINE_IMAGE].map(({ source }) => source).join('|');

const ROOT_SELECTOR = /(?<=^|[\s{},;])(?:html|body|:root)(?=[\s,{.:[>][^;}]*\{|\{)/;

const FORBIDDEN: [RegExp, string][] = [
  [/["']|\/\*/, 'a string or a comment is not closed'],
  // An escape can spell any of the names below.
  [/\\/, 'a backslash can only stand in a string'],
  [
    /(?:url|src|image|image-set|expression)\(/i,
    'it cannot load anything. An image can be given as url("data:image/png;base64,…")',
  ],
  [
    /@(?!(?:media|supports|container|keyframes)[\s({])/i,
    'the only at-rules are @media, @supports, @container and @keyframes',
  ],
];

const CLOSERS: Record<string, string> = { '{': '}', '(': ')', '[': ']' };

/** Why a style sheet could reach beyond its page, if it could. A host that embeds the dashboard may have no CSP. */
function problemOf(styles: string): string | undefined {
  const code = styles.replace(new RegExp(INERT, 'g'), ' ');
  const forbidden = FORBIDDEN.find(([pattern]) => pattern.test(code));
  if (forbidden) return forbidden[1];

  const awaited: string[] = [];
  for (const [bracket] of code.matchAll(/[{}()[\]]/g)) {
    const closer = CLOSERS[bracket];
    if (closer) awaited.push(closer);
    else if (awaited.pop() !== bracket) return `a "${bracket}" closes nothing`;
  }
  return awaited.length > 0 ? `a "${awaited.at(-1)}" is missing` : undefined;
}

export function assertSafeStyles(styles: string): void {
  const problem = problemOf(styles);
  if (problem) throw new ParapetError(`Invalid custom CSS: ${problem}.`);
}

/** The sheet as it is served: bound to its page, for which `body` then stands. The file may have been edited by hand. */
export function scopedStyles(page: PageId, styles: string): string {
  if (problemOf(styles)) return '';
  const rooted = styles.replace(
    new RegExp(`(${INERT})|${ROOT_SELECTOR.source}`, 'g'),
    (_, inert?: string) => inert ?? ':scope',
  );
  return `@scope ([data-page="${page}"]) {\n${rooted}\n}\n`;
}
