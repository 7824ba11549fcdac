import { headerValue, isRedirect, mediaTypeOf } from '../../../platform/net/http-message.js';
import { newMarker } from '../../web/pages/marker.js';
import { type Answer, type Proof, showing } from '../../web/probing/probe.js';
import { breakoutsFrom, hasBrokenOut, isEncoded } from './breakouts.js';
import { type Landing, landingsOf } from './landings.js';

const MAX_BREAKOUTS = 12;

/** Puts a value into the input, and gives the page on which it would show. */
export type Show = (value: string) => Promise<Answer>;

/** One plain marker decides whether, and how, to go on. A way out counts once it has worked twice. */
export async function findEscape(show: Show, where: string, plain = newMarker()): Promise<Proof | undefined> {
  const control = await show(plain);
  if (!isRendered(control) || !control.text.toLowerCase().includes(plain)) return undefined;

  const landings = landingsOf(control.text, plain);
  const tried = new Set<string>();
  const closed = new Set<Landing['context']>();
  for (const landing of landings) {
    const inContext = (all: Landing[]): Landing[] => all.filter(({ context }) => context === landing.context);
    for (const breakout of breakoutsFrom(landing, plain)) {
      if (closed.has(landing.context) || tried.has(breakout(plain)) || tried.size >= MAX_BREAKOUTS) continue;
      tried.add(breakout(plain));

      const attempt = async (marker = newMarker()) => {
        const answer = await show(breakout(marker));
        if (isRendered(answer) && hasBrokenOut(answer.text, marker)) return showing(answer, marker);
        const copies = inContext(landingsOf(answer.text, marker));
        if (copies.length >= inContext(landings).length && isEncoded(breakout(marker), copies))
          closed.add(landing.context);
        return undefined;
      };
      const probe = await attempt();
      const repeat = probe && (await attempt());
      if (!probe || !repeat) continue;
      const summary = `The value lands in ${landing.context} context ${where}, and can leave it to become markup or code`;
      return { summary, exhibits: [probe, showing(control, plain), repeat] };
    }
  }
  return undefined;
}

/** Whether a browser would show the response as a page. With no type, it guesses from the first bytes. */
export function isRendered({ response, text }: Answer): boolean {
  if (isRedirect(response) || /^\s*attachment/i.test(headerValue(response, 'content-disposition') ?? ''))
    return false;
  const type = mediaTypeOf(response);
  if (type) return ['text/html', 'application/xhtml+xml', 'image/svg+xml'].includes(type);
  const mayGuess = !/nosniff/i.test(headerValue(response, 'x-content-type-options') ?? '');
  return (
    mayGuess &&
    /^\s*<(?:!doctype html|html|head|body|script|iframe|h1|div|font|table|a|style|title|b|br|p|!--)[ >]/i.test(
      text,
    )
  );
}
