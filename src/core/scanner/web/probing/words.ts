import { isExactly } from '../classifier/compare.js';
import { withoutCodes } from '../classifier/outline.js';
import { isRich, profileOf } from '../classifier/profile.js';
import { kindOf } from '../extract/index.js';
import type { ProbeResponse } from './probe.js';

const MAX_WORDS = 20_000;
const MIN_GLUED = 5;
const WORD = /[\p{L}\d]{1,40}/gu;

export function wordsIn(text: string): string[] {
  return text.toLowerCase().match(WORD) ?? [];
}

/** An echo may come back without its punctuation, which glues its words together. */
function* ownWordsOf({ response, text }: ProbeResponse, echoed: string): Generator<string> {
  // The bytes of an archive or a picture may be new each time, so only its rough size tells.
  if (text.includes('\0') && kindOf(response) === 'binary') {
    yield `size${Math.round(Math.log2(response.body.length))}`;
    return;
  }
  const echoes = new Set(wordsIn(echoed));
  const glued = wordsIn(echoed).join('');
  for (const [word] of withoutCodes(text).toLowerCase().matchAll(WORD))
    if (!echoes.has(word) && !(word.length >= MIN_GLUED && glued.includes(word))) yield word;
}

/** Whether two responses have the same words in the same order, whatever their punctuation. */
export function isAlike(a: ProbeResponse, b: ProbeResponse, echoed = ''): boolean {
  if (a.response.status !== b.response.status) return false;
  if (a.text === b.text) return true;
  // The markup of a large page nearly always holds a time or a token.
  return (
    areSame(ownWordsOf(a, echoed), ownWordsOf(b, echoed)) ||
    (isRich(profileOf(a.response, echoed)) && isExactly(a.response, b.response, echoed))
  );
}

/** Stops at the first difference, which on a large page comes early. */
function areSame(first: Iterable<string>, second: Iterator<string>): boolean {
  for (const word of first) if (word !== second.next().value) return false;
  return second.next().done === true;
}

/**
 * Whether a response differs from another only in words that change by themselves, as a counter or a time does.
 * @param again Asks for that other response once more. It is called only if the words of the two line up.
 */
export async function differsOnlyInNoise(
  probed: ProbeResponse,
  other: ProbeResponse,
  again: () => Promise<ProbeResponse>,
  echoed: string,
): Promise<boolean> {
  if (probed.response.status !== other.response.status) return false;
  const [own, first] = [[...ownWordsOf(probed, echoed)], [...ownWordsOf(other, echoed)]];
  if (own.length !== first.length) return false;
  const second = [...ownWordsOf(await again(), echoed)];
  return second.length === first.length && first.every((word, at) => word === own[at] || word !== second[at]);
}

/** What could tell this response from another: its status, where it ended, and its words. */
export function signsOf(probed: ProbeResponse, echoed = ''): Set<string> {
  const { status, url } = probed.response;
  return new Set([
    `status ${status}`,
    // From its first odd character on, a path may be the probe itself.
    `path ${url.pathname.replace(/[^\w/.~-].*/, '')}`,
    ...[...ownWordsOf(probed, echoed)].slice(0, MAX_WORDS),
  ]);
}
