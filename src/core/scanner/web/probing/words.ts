import { withoutCodes } from '../classifier/profile.js';
import type { Answer } from './probe.js';

const MAX_WORDS = 20_000;

export function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\d]{1,40}/gu) ?? [];
}

function wordsShownIn({ text }: Answer): string[] {
  return wordsIn(withoutCodes(text));
}

/** Whether two answers have the same words in the same order, whatever their punctuation. */
export function isAlike(a: Answer, b: Answer, echoed = ''): boolean {
  const echoes = new Set(wordsIn(echoed));
  const gistOf = (answer: Answer): string =>
    [answer.response.status, ...wordsShownIn(answer).filter((word) => !echoes.has(word))].join(' ');
  return gistOf(a) === gistOf(b);
}

/** What could tell this answer from another: its status, where it ended, and its words. */
export function signsOf(answer: Answer, echoed = ''): Set<string> {
  const { status, url } = answer.response;
  const echoes = new Set(wordsIn(echoed));
  const words = wordsShownIn(answer).filter((word) => !echoes.has(word));
  return new Set([
    `status ${status}`,
    `path ${url.pathname.replace(/%.*/, '')}`,
    ...words.slice(0, MAX_WORDS),
  ]);
}
