import { isExactly } from '../classifier/compare.js';
import { isRich, profileOf, withoutCodes } from '../classifier/profile.js';
import type { ProbeResponse } from './probe.js';

const MAX_WORDS = 20_000;

export function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\d]{1,40}/gu) ?? [];
}

function wordsShownIn({ text }: ProbeResponse): string[] {
  return wordsIn(withoutCodes(text));
}

/** Whether two responses have the same words in the same order, whatever their punctuation. */
export function isAlike(a: ProbeResponse, b: ProbeResponse, echoed = ''): boolean {
  const echoes = new Set(wordsIn(echoed));
  const gistOf = (probed: ProbeResponse): string =>
    [probed.response.status, ...wordsShownIn(probed).filter((word) => !echoes.has(word))].join(' ');
  // The markup of a large page nearly always holds a time or a token.
  return (
    gistOf(a) === gistOf(b) ||
    (isRich(profileOf(a.response, echoed)) && isExactly(a.response, b.response, echoed))
  );
}

/** What could tell this response from another: its status, where it ended, and its words. */
export function signsOf(probed: ProbeResponse, echoed = ''): Set<string> {
  const { status, url } = probed.response;
  const echoes = new Set(wordsIn(echoed));
  const words = wordsShownIn(probed).filter((word) => !echoes.has(word));
  return new Set([
    `status ${status}`,
    `path ${url.pathname.replace(/%.*/, '')}`,
    ...words.slice(0, MAX_WORDS),
  ]);
}
