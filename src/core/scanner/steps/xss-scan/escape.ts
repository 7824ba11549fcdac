import { headerValue, isRedirect, mediaTypeOf } from '../../../platform/net/http-message.js';
import type { EvidenceResponse } from '../../web/pages/evidence.js';
import { newMarker } from '../../web/pages/marker.js';
import { type ProbeResponse, type Proof, showing } from '../../web/probing/probe.js';
import { type Breakout, breakoutsFrom, type Effect, hasEffect, isEncoded } from './breakouts.js';
import { type Reflection, reflectionsOf } from './reflections.js';

const MAX_BREAKOUTS = 12;
const OUTCOMES: Record<Effect, string> = {
  script: 'become markup or code',
  content: 'add styles, or choose what the page calls, loads or sends to',
};

/** What became of one marker, in a response or in the browser. */
export interface Echo {
  marker: string;
  reflections: Reflection[];
  /** Shows the effect, if the marker has it. */
  proofOf(effect: Effect): EvidenceResponse | undefined;
  exhibit: EvidenceResponse;
}

/** Puts a value with this marker into the input, and sees what becomes of it. */
export type Look = (value: string, marker: string) => Promise<Echo>;

/** Puts a value into the input, and gives the page on which it would show. */
export type Show = (value: string) => Promise<ProbeResponse>;

export function lookAtResponses(show: Show): Look {
  return async (value, marker) => echoIn(await show(value), marker);
}

export function echoIn(probed: ProbeResponse, marker: string): Echo {
  const isShown = isRendered(probed) && probed.text.toLowerCase().includes(marker);
  const reflections = isShown ? reflectionsOf(probed.text, marker) : [];
  return {
    marker,
    reflections,
    proofOf: (effect) =>
      reflections.some((one) => hasEffect(one, marker, effect)) ? showing(probed, marker) : undefined,
    get exhibit() {
      return showing(probed, marker);
    },
  };
}

export function mayEscape({ marker, reflections }: Echo, effect: Effect): boolean {
  return reflections.some((reflection) => breakoutsFrom(reflection, marker, effect).length > 0);
}

interface EscapeOptions {
  maxBreakouts?: number;
  isKnownToFail?(context: Reflection['context'], breakout: Breakout): boolean;
}

/** Tries to leave each context in which a plain marker has landed. A breakout counts once it has worked twice. */
export async function findEscape(
  look: Look,
  control: Echo,
  effect: Effect,
  where: string,
  { maxBreakouts = MAX_BREAKOUTS, isKnownToFail }: EscapeOptions = {},
): Promise<Proof | undefined> {
  const { marker: plain, reflections } = control;
  const tried = new Set<string>();
  const closed = new Set<Reflection['context']>();
  for (const reflection of reflections) {
    const { context } = reflection;
    const inContext = (all: Reflection[]): Reflection[] => all.filter((one) => one.context === context);
    for (const breakout of breakoutsFrom(reflection, plain, effect)) {
      if (closed.has(context) || tried.has(breakout(plain)) || tried.size >= maxBreakouts) continue;
      if (isKnownToFail?.(context, breakout)) continue;
      tried.add(breakout(plain));

      const echo = await lookWith(look, breakout);
      const probe = echo.proofOf(effect);
      const repeat = probe && (await lookWith(look, breakout)).proofOf(effect);
      if (probe && repeat) {
        const summary = `The value lands in ${context} context ${where}, and can leave it to ${OUTCOMES[effect]}`;
        return { summary, exhibits: [probe, control.exhibit, repeat] };
      }
      const copies = inContext(echo.reflections);
      if (copies.length >= inContext(reflections).length && isEncoded(breakout(echo.marker), copies))
        closed.add(context);
    }
  }
  return undefined;
}

export function lookWith(look: Look, breakout: Breakout, marker = newMarker()): Promise<Echo> {
  return look(breakout(marker), marker);
}

/** Whether a browser would show the response as a page. With no type, it guesses from the first bytes. */
export function isRendered({ response, text }: ProbeResponse): boolean {
  if (isRedirect(response) || /^\s*attachment/i.test(headerValue(response, 'content-disposition') ?? ''))
    return false;
  const type = mediaTypeOf(response);
  if (type) return ['text/html', 'application/xhtml+xml', 'image/svg+xml'].includes(type);
  return (
    mayGuessType(response) &&
    /^\s*<(?:!doctype html|html|head|body|script|iframe|h1|div|font|table|a|style|title|b|br|p|!--)[ >]/i.test(
      text,
    )
  );
}

export function mayGuessType(response: ProbeResponse['response']): boolean {
  return !/nosniff/i.test(headerValue(response, 'x-content-type-options') ?? '');
}
