import { isExactly } from '../classifier/compare.js';
import { isRich, profileOf, withoutCodes } from '../classifier/profile.js';
import { kindOf } from '../extract/index.js';
import type { ProbeResponse } from './probe.js';

const MAX_WORDS = 20_000;
const MIN_GLUED = 5;

export function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\d]{1,40}/gu) ?? [];
}

/** An echo may come back without its punctuation, which glues its words together. */
function ownWordsOf({ response, text }: ProbeResponse, echoed: string): string[] {
  // The bytes of an archive or a picture may be new each time, so only its rough size tells.
  if (text.includes('\0') && kindOf(response) === 'binary')
    return [`size${Math.round(Math.log2(response.body.length))}`];
  const echoes = new Set(wordsIn(echoed));
  const glued = wordsIn(echoed).join('');
  return wordsIn(withoutCodes(text)).filter(
    (word) => !echoes.has(word) && !(word.length >= MIN_GLUED && glued.includes(word)),
  );
}

/** Whether two responses have the same words in the same order, whatever their punctuation. */
export function isAlike(a: ProbeResponse, b: ProbeResponse, echoed = ''): boolean {
  if (a.response.status !== b.response.status) return false;
  if (a.text === b.text) return true;
  const gistOf = (probed: ProbeResponse): string => ownWordsOf(probed, echoed).join(' ');
  // The markup of a large page nearly always holds a time or a token.
  return (
    gistOf(a) === gistOf(b) ||
    (isRich(profileOf(a.response, echoed)) && isExactly(a.response, b.response, echoed))
  );
}

/** What could tell this response from another: its status, where it ended, and its words. */
export function signsOf(probed: ProbeResponse, echoed = ''): Set<string> {
  const { status, url } = probed.response;
  return new Set([
    `status ${status}`,
    // From its first odd character on, a path may be the probe itself.
    `path ${url.pathname.replace(/[^\w/.~-].*/, '')}`,
    ...ownWordsOf(probed, echoed).slice(0, MAX_WORDS),
  ]);
}
