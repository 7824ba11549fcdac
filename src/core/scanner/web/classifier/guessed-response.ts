import { unescape as percentDecode } from 'node:querystring';
import { type HttpResponse, mediaTypeOf, redirectOf } from '../../../platform/net/http-message.js';

const LONG_TOKEN = /[\w+/=-]{20,}/g;
const WORD = /[\p{L}\p{N}]+/gu;

/** What a response looks like once its nonces, times and the echo of its own path are set aside. */
export class GuessedResponse {
  readonly status: number;
  private readonly type: string | undefined;
  /** Where it redirects to: as it is, and with its own name blanked. */
  private readonly destinations: string[];
  private words: { ofBody: Set<string>; ofPath: Set<string> } | undefined;

  constructor(readonly response: HttpResponse) {
    this.status = response.status;
    this.type = mediaTypeOf(response);
    this.destinations = destinationsOf(response);
  }

  /** The number of words that only one of the two holds; infinite for responses of different sorts. */
  distanceTo(other: GuessedResponse): number {
    if (this.status !== other.status) return Number.POSITIVE_INFINITY;
    if (this.destinations.length + other.destinations.length > 0) {
      const isSame = this.destinations.some((destination) => other.destinations.includes(destination));
      return isSame ? 0 : Number.POSITIVE_INFINITY;
    }
    // Servers often take the type from the extension, whatever they then send.
    if (this.response.body.length > 0 && this.response.body.equals(other.response.body)) return 0;
    if (this.type !== other.type) return Number.POSITIVE_INFINITY;

    const [ours, theirs] = [this.read(), other.read()];
    const countMissing = (from: Set<string>, among: Set<string>): number =>
      [...from].filter((word) => !among.has(word) && !ours.ofPath.has(word) && !theirs.ofPath.has(word))
        .length;
    return countMissing(ours.ofBody, theirs.ofBody) + countMissing(theirs.ofBody, ours.ofBody);
  }

  private read(): { ofBody: Set<string>; ofPath: Set<string> } {
    const { body, url } = this.response;
    const path = url.pathname + url.search;
    this.words ??= {
      ofBody: wordsIn(body.toString().replace(LONG_TOKEN, (token) => (isRandom(token) ? ' ' : token))),
      ofPath: wordsIn(`${path} ${percentDecode(path)}`),
    };
    return this.words;
  }
}

/** Base64 and its like. A long path, which may be an echo, is in lower case and keeps its words. */
function isRandom(token: string): boolean {
  const capitals = token.match(/[A-Z]/g)?.length ?? 0;
  // One nonce in sixty has no digit.
  return capitals >= (/\d/.test(token) ? 1 : 4);
}

function wordsIn(text: string): Set<string> {
  return new Set(
    text
      .toLowerCase()
      .match(WORD)
      ?.filter((word) => !/\d/.test(word)),
  );
}

function destinationsOf(response: HttpResponse): string[] {
  const next = redirectOf(response);
  if (!next) return [];
  const path = next.pathname.toLowerCase();
  const own = response.url.pathname.toLowerCase().replace(/\/$/, '');
  return [path, path.replace(own, '/{path}')].map(
    (text) => next.origin + text.replace(WORD, (word) => (/\d/.test(word) ? '0' : word)),
  );
}
