import { groupBy } from '../../../shared/support/group.js';
import { newMarker } from '../../web/pages/marker.js';
import { type Breakout, waysOutOf } from './breakouts.js';
import type { Echo, Look } from './escape.js';
import type { Reflection } from './reflections.js';
import { tokensWith } from './script-context.js';

const [OPENING, CLOSING] = ['a', 'z'];
/** Quotes, bare and after a backslash, a space, a common tag, and one left open. Short, as many values are limited. */
const MARKS = `"'\\"\\' <b x>`;
const OPEN_TAG = '<x ';

/**
 * Sends all that would end the value's contexts in one probe, between two markers. Where each copy still has both in
 * one text, attribute or string, no way out of it works.
 * @returns Whether a breakout is known to fail in a context.
 */
export async function testContainment(
  look: Look,
  { marker: plain, reflections }: Echo,
): Promise<(context: Reflection['context'], breakout: Breakout) => boolean> {
  const ways = new Set(reflections.flatMap((one) => waysOutOf(one, plain)).map((way) => way(plain)));
  if (ways.size < 2) return () => false;

  const marker = newMarker();
  const endings = [...new Set(reflections.map(endingOf))].join('');
  const echo = await look(marker + OPENING + MARKS + endings + OPEN_TAG + marker + CLOSING, marker);

  const copiesByContext = groupBy(echo.reflections, ({ context }) => context);
  const holding = [...groupBy(reflections, ({ context }) => context)].flatMap(([context, { length }]) => {
    const copies = copiesByContext.get(context) ?? [];
    return copies.length >= length && copies.every((copy) => isContained(copy, marker)) ? context : [];
  });
  return (context, breakout) => holding.includes(context) && ways.has(breakout(plain));
}

function endingOf(reflection: Reflection): string {
  if (reflection.context === 'raw text') return `</${reflection.tag}>`;
  if (reflection.context === 'comment') return '-->--!>';
  return ['script', 'style'].includes(reflection.context) ? `</${reflection.context}>` : '';
}

function isContained(copy: Reflection, marker: string): boolean {
  const isPaired = (text: string): boolean => {
    const ends = text.toLowerCase().split(marker).slice(1);
    return ends.length % 2 === 0 && ends.every((end, at) => end.startsWith(at % 2 ? CLOSING : OPENING));
  };
  if ('value' in copy) return isPaired(copy.value);
  if (!('code' in copy)) return false;
  const strings = tokensWith(copy.code, marker).filter(({ kind }) => kind === 'StringLiteral');
  const count = (text: string): number => text.split(marker).length - 1;
  return (
    strings.length > 0 &&
    strings.every(({ text }) => isPaired(text)) &&
    count(strings.map(({ text }) => text).join()) === count(copy.code)
  );
}
