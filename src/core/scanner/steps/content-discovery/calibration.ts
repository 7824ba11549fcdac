import type { SendOptions } from '../../../platform/net/http/send-options.js';
import type { ResponseHead } from '../../../platform/net/http-message.js';
import { GuessedResponse } from '../../web/classifier/guessed-response.js';
import { NotFoundBaseline } from '../../web/classifier/not-found-baseline.js';
import { kindOf } from '../../web/extract/index.js';
import { partsOf, randomStem, siblingOf } from '../../web/pages/sibling.js';
import type { Requester } from '../../web/probing/requester.js';

export const ABSENT = [400, 404, 410, 414];
/** In bytes. They differ, so that a page which echoes the name shows how much it can vary. */
const SAMPLE_STEMS = [3, 5, 8, 12];
const KINDS_KEPT = 32;

const READING: SendOptions = {
  wantsBody: (head: ResponseHead) => !ABSENT.includes(head.status) && kindOf(head) !== 'binary',
  firstBytes: 256 * 1024,
};

/** Tells the names that exist in one folder from whatever its server answers to any name. */
export class Calibration {
  /** Set once the server has begun to turn everything away, after which nothing can be told. */
  block: string | undefined;
  private readonly byKind = new Map<string, Promise<NotFoundBaseline>>();

  private constructor(
    private readonly requester: Requester,
    private readonly plainName: URL,
    private readonly plain: NotFoundBaseline,
  ) {}

  static async of(folder: string, requester: Requester): Promise<Calibration> {
    const name = new URL(`${folder}name`);
    const baseline = await sample(name, requester);
    if (!baseline.alwaysAddsSlash) return new Calibration(requester, name, baseline);
    const withSlash = new URL(`${name.href}/`);
    return new Calibration(requester, withSlash, await sample(withSlash, requester));
  }

  /** Where every name is redirected to itself with a slash, only that spelling tells anything. */
  spell(word: string): string {
    return this.plainName.pathname.endsWith('/') && /(?:^|\/)[^/.?]+$/.test(word) ? `${word}/` : word;
  }

  /** @param onAbsent Is called if the status alone says no. */
  async exists(url: URL, onAbsent: () => void): Promise<boolean> {
    const response = await this.requester.ask({ url }, READING);
    if (ABSENT.includes(response.status)) {
      onAbsent();
      return false;
    }
    const guess = new GuessedResponse(response);
    if (this.plain.explains(guess)) return false;
    if (await this.hasChangedTo(guess)) return false;
    const baseline = await this.baselineFor(url);
    if (baseline.explains(guess)) return false;

    // A rule for all names that begin alike, such as .ht*, also answers for one with another ending.
    const near = await fetchGuess(
      siblingOf(url, partsOf(url).stem.slice(0, -1) + randomStem()),
      this.requester,
    );
    if (baseline.confuses(guess, near)) return false;
    const again = await fetchGuess(url, this.requester);
    return again.status === guess.status && !baseline.explains(again) && !baseline.confuses(again, near);
  }

  /** Whether this has become the response to a made-up name, as when a firewall steps in or a session ends. */
  private async hasChangedTo(guess: GuessedResponse): Promise<boolean> {
    const { before, after } = partsOf(guess.response.url);
    const plain = partsOf(this.plainName);
    if (before !== plain.before || after !== plain.after) return false;

    const control = await fetchGuess(siblingOf(this.plainName, randomStem()), this.requester);
    if (this.plain.hasStatus(control.status)) {
      if (!this.plain.explains(control)) this.plain.learn(control);
      return this.plain.explains(guess);
    }
    if (control.status !== guess.status) return false;
    if (guess.status < 500) this.block = `The server began to answer ${guess.status} to every name`;
    return true;
  }

  /** Servers treat extensions, dot files and subfolders each in their own way. */
  private baselineFor(url: URL): Promise<NotFoundBaseline> {
    const kind = siblingOf(url, 'name').pathname;
    if (kind === this.plainName.pathname) return Promise.resolve(this.plain);
    const known = this.byKind.get(kind);
    if (known) return known;

    if (this.byKind.size >= KINDS_KEPT) this.byKind.clear();
    const baseline = sample(url, this.requester);
    this.byKind.set(kind, baseline);
    baseline.catch(() => this.byKind.delete(kind));
    return baseline;
  }
}

async function fetchGuess(url: URL, requester: Requester): Promise<GuessedResponse> {
  return new GuessedResponse(await requester.ask({ url }, READING));
}

async function sample(like: URL, requester: Requester): Promise<NotFoundBaseline> {
  const samples: GuessedResponse[] = [];
  for (const bytes of SAMPLE_STEMS)
    samples.push(await fetchGuess(siblingOf(like, randomStem(bytes)), requester));
  return new NotFoundBaseline(samples);
}
