import type { Finding } from '../../../core/shared/contracts/index.js';

export type HighlightContext = Pick<Finding, 'title' | 'parameter' | 'step'>;

const MIN_TERM_LENGTH = 4;

/** Computed numbers and URLs, which a summary quotes from the exchange. */
const QUOTED = /\b\d{6,}\b|https?:\/\/\S+[^\s,.]/g;

function partsOf(message: string): { head: string[]; body: string } {
  const [head = '', ...body] = message.split(/\r?\n\r?\n/);
  return { head: head.split(/\r?\n/), body: body.join('\n\n') };
}

/** The `name=value` of the finding's parameter, as it was sent. */
function probeIn(request: string, parameter: string | null): string | undefined {
  const { head, body } = partsOf(request);
  const query = /\?(\S*)/.exec(head[0] ?? '')?.[1] ?? '';
  return `${query}&${body}`.split('&').find((pair) => parameter && new URLSearchParams(pair).has(parameter));
}

/** The texts to highlight in a request and its response: the probe, and its effect. */
export function highlightsOf(
  { request, response }: { request: string; response: string },
  summary: string,
  { title, parameter, step }: HighlightContext,
): { request: string[]; response: string[] } {
  const probe = probeIn(request, parameter);
  const sent = new URLSearchParams(probe).get(parameter ?? '') ?? '';
  const terms = [sent, ...(summary.match(QUOTED) ?? [])].filter(({ length }) => length >= MIN_TERM_LENGTH);
  const holdsTerm = (text: string): boolean => terms.some((term) => text.includes(term));

  const told = ` ${title} ${summary} `.toLowerCase().replace(/[^\w-]+/g, ' ');
  const isRelevant = (header: string): boolean => {
    const name = header.split(':', 1)[0]?.toLowerCase() ?? '';
    if (name === 'set-cookie') return header.includes(` ${parameter}=`);
    return holdsTerm(header) || told.includes(name.includes('-') ? ` ${name} ` : ` ${name} header `);
  };

  const { head, body } = partsOf(response);
  // Parapet's own checks keep only the relevant excerpt of a body. Other tools keep all of it.
  const excerpt = step && !holdsTerm(body) ? [body] : terms;
  return {
    request: [probe ?? '', ...partsOf(request).head.slice(1).filter(holdsTerm)],
    response: [...head.slice(1).filter(isRelevant), ...excerpt],
  };
}

/** A text cut into pieces, of which every second one is among the parts. */
export function splitAt(text: string, parts: readonly string[]): string[] {
  const patterns = parts
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .map((part) => part.slice(0, 2000).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  return patterns.length > 0 ? text.split(new RegExp(`(${patterns.join('|')})`)) : [text];
}
