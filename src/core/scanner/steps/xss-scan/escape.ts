import { headerValue, isRedirect, mediaTypeOf } from '../../../platform/net/http-message.js';
import { newMarker } from '../../web/pages/marker.js';
import { type ProbeResponse, type Proof, showing } from '../../web/probing/probe.js';
import { breakoutsFrom, hasBrokenOut, isEncoded } from './breakouts.js';
import { type Reflection, reflectionsOf } from './reflections.js';

const MAX_BREAKOUTS = 12;

/** Puts a value into the input, and gives the page on which it would show. */
export type Show = (value: string) => Promise<ProbeResponse>;

/** One plain marker decides whether, and how, to go on. A breakout counts once it has worked twice. */
export async function findEscape(show: Show, where: string, plain = newMarker()): Promise<Proof | undefined> {
  const control = await show(plain);
  if (!isRendered(control) || !control.text.toLowerCase().includes(plain)) return undefined;

  const reflections = reflectionsOf(control.text, plain);
  const tried = new Set<string>();
  const closed = new Set<Reflection['context']>();
  for (const reflection of reflections) {
    const inContext = (all: Reflection[]): Reflection[] =>
      all.filter(({ context }) => context === reflection.context);
    for (const breakout of breakoutsFrom(reflection, plain)) {
      if (closed.has(reflection.context) || tried.has(breakout(plain)) || tried.size >= MAX_BREAKOUTS)
        continue;
      tried.add(breakout(plain));

      const attempt = async (marker = newMarker()) => {
        const probed = await show(breakout(marker));
        if (isRendered(probed) && hasBrokenOut(probed.text, marker)) return showing(probed, marker);
        const copies = inContext(reflectionsOf(probed.text, marker));
        if (copies.length >= inContext(reflections).length && isEncoded(breakout(marker), copies))
          closed.add(reflection.context);
        return undefined;
      };
      const probe = await attempt();
      const repeat = probe && (await attempt());
      if (!probe || !repeat) continue;
      const summary = `The value lands in ${reflection.context} context ${where}, and can leave it to become markup or code`;
      return { summary, exhibits: [probe, showing(control, plain), repeat] };
    }
  }
  return undefined;
}

/** Whether a browser would show the response as a page. With no type, it guesses from the first bytes. */
export function isRendered({ response, text }: ProbeResponse): boolean {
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
