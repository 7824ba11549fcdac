import type { HttpResponse } from '../../../platform/net/http-message.js';
import { queryOf } from '../../../platform/net/query.js';
import { type Profile, profileOf, wordsOfPath } from './profile.js';

const SAME_SHARE = 0.8;
/** One of three rotating texts keeps to one side by chance once in some thousand times, either way. */
const ROUNDS = { steady: 5, changing: 10 };

/** Whether two responses, to whichever paths, are one page: an error page that names the path still is. */
export function isSamePage(a: HttpResponse, b: HttpResponse): boolean {
  if (a.status !== b.status) return false;
  const echoed = [a, b].map(({ request: { url } }) => `${wordsOfPath(url)} ${url.search}`).join(' ');
  return areAlike(profileOf(a, echoed), profileOf(b, echoed));
}

/** Whether two responses differ in nothing but echoes, ids and times. */
export function isExactly(a: HttpResponse, b: HttpResponse, echoed: string): boolean {
  return compare(a, b, echoed, haveSameFeatures);
}

/** Whether two responses say the same, in whatever order, in nearly the same markup. */
export function haveSameWords(a: HttpResponse, b: HttpResponse, echoed: string): boolean {
  return compare(
    a,
    b,
    echoed,
    (first, second) =>
      haveSameFrame(first, second) &&
      areEqual(first.phrases, second.phrases) &&
      areEqual(first.numbers, second.numbers),
  );
}

/** Whether the first has no element and no sentence that the second lacks. A word or two may be drawn anew. */
export function addsNoMessage(a: HttpResponse, b: HttpResponse, echoed: string): boolean {
  const added = (own: Set<string>, other: Set<string>): number =>
    [...own].filter((one) => !other.has(one)).length;
  return compare(
    a,
    b,
    echoed,
    (first, second) =>
      added(first.structure, second.structure) === 0 && added(first.phrases, second.phrases) < 3,
  );
}

function compare(
  a: HttpResponse,
  b: HttpResponse,
  echoed: string,
  areSame: (first: Profile, second: Profile) => boolean,
): boolean {
  if (a.status !== b.status) return false;
  if (a.body.length > 0 && a.body.equals(b.body)) return true;
  const words = `${echoed} ${[a, b].flatMap(({ request }) => [...queryOf(request.url).values()]).join(' ')}`;
  return areSame(profileOf(a, words), profileOf(b, words));
}

function haveSameFeatures(a: Profile, b: Profile): boolean {
  return (
    a.format === b.format &&
    a.destination === b.destination &&
    (['structure', 'phrases', 'numbers'] as const).every((kind) => areEqual(a[kind], b[kind]))
  );
}

function areEqual(a: ReadonlySet<string>, b: ReadonlySet<string>): boolean {
  return a.size === b.size && [...a].every((feature) => b.has(feature));
}

function areAlike(a: Profile, b: Profile): boolean {
  return haveSameFrame(a, b) && overlapOf(a.phrases, b.phrases) >= SAME_SHARE;
}

/** The same but for the words, which a page in front of a site may draw anew each time. */
export function haveSameFrame(a: Profile, b: Profile): boolean {
  return (
    a.status === b.status &&
    a.format === b.format &&
    a.destination === b.destination &&
    overlapOf(a.structure, b.structure) >= SAME_SHARE
  );
}

/** What tells two requests' responses apart every time. Times, tokens and rotating content drop out. */
export interface Difference {
  onlyFirst: Set<string>;
  onlySecond: Set<string>;
}

/** Asks for both in turn, a few times over. Undefined as soon as nothing is left that tells them apart. */
export async function tellApart(
  first: (round: number) => Promise<HttpResponse>,
  second: (round: number) => Promise<HttpResponse>,
  echoed = '',
): Promise<Difference | undefined> {
  let difference: Difference | undefined;
  let rounds = ROUNDS.steady;
  for (let round = 0; round < rounds; round++) {
    // In alternating order, or a page that alternates would differ every time.
    const early = round % 2 === 1 ? await second(round) : undefined;
    const ofFirst = featuresOf(profileOf(await first(round), echoed));
    const ofSecond = featuresOf(profileOf(early ?? (await second(round)), echoed));
    const only = (own: Set<string>, other: Set<string>, before = own): Set<string> =>
      new Set([...before].filter((feature) => own.has(feature) && !other.has(feature)));
    const before = difference && sizeOf(difference);
    difference = {
      onlyFirst: only(ofFirst, ofSecond, difference?.onlyFirst),
      onlySecond: only(ofSecond, ofFirst, difference?.onlySecond),
    };
    if (sizeOf(difference) === 0) return undefined;
    if (before !== undefined && sizeOf(difference) < before) rounds = ROUNDS.changing;
  }
  return difference;
}

export function featuresOf({
  status,
  format,
  destination,
  structure,
  phrases,
  numbers,
}: Profile): Set<string> {
  const elements = [...structure].map((element) => `<${element}>`);
  return new Set([`:${status}`, `:${format}`, `:to ${destination}`, ...elements, ...phrases, ...numbers]);
}

/** Whether a response is more like the first of two that were told apart than like the second. */
export function isLikeFirst(response: HttpResponse, { onlyFirst, onlySecond }: Difference): boolean {
  const features = featuresOf(profileOf(response));
  const shareOf = (signs: Set<string>): number =>
    signs.size === 0 ? 0.5 : [...signs].filter((sign) => features.has(sign)).length / signs.size;
  return shareOf(onlyFirst) > shareOf(onlySecond);
}

function sizeOf({ onlyFirst, onlySecond }: Difference): number {
  return onlyFirst.size + onlySecond.size;
}

function overlapOf(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const shared = [...a].filter((feature) => b.has(feature)).length;
  return a.size + b.size === 0 ? 1 : shared / (a.size + b.size - shared);
}
