import type { SendOptions } from '../../../platform/net/http/client.js';
import type { ResponseHead } from '../../../platform/net/http-message.js';
import { Look } from '../../web/classifier/guessed-response.js';
import { Baseline } from '../../web/classifier/not-found-baseline.js';
import { kindOf } from '../../web/extract/index.js';
import { partsOf, randomStem, siblingOf } from '../../web/pages/sibling.js';
import type { Requester } from '../../web/probing/requester.js';

const ABSENT = [400, 404, 410, 414];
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
  private readonly byKind = new Map<string, Promise<Baseline>>();

  private constructor(
    private readonly asker: Requester,
    private readonly plainName: URL,
    private readonly plain: Baseline,
  ) {}

  static async of(folder: string, asker: Requester): Promise<Calibration> {
    const name = new URL(`${folder}name`);
    const baseline = await sample(name, asker);
    if (!baseline.alwaysAddsSlash) return new Calibration(asker, name, baseline);
    const withSlash = new URL(`${name.href}/`);
    return new Calibration(asker, withSlash, await sample(withSlash, asker));
  }

  /** Where every name is redirected to itself with a slash, only that spelling tells anything. */
  spell(word: string): string {
    return this.plainName.pathname.endsWith('/') && /(?:^|\/)[^/.?]+$/.test(word) ? `${word}/` : word;
  }

  async exists(url: URL): Promise<boolean> {
    const response = await this.asker.ask({ url }, READING);
    if (ABSENT.includes(response.status)) return false;
    const look = new Look(response);
    if (this.plain.explains(look)) return false;
    if (await this.hasChangedTo(look)) return false;
    const baseline = await this.baselineFor(url);
    if (baseline.explains(look)) return false;

    // A rule for all names that begin alike, such as .ht*, also answers for one with another ending.
    const near = await lookAt(siblingOf(url, partsOf(url).stem.slice(0, -1) + randomStem()), this.asker);
    if (baseline.confuses(look, near)) return false;
    const again = await lookAt(url, this.asker);
    return again.status === look.status && !baseline.explains(again) && !baseline.confuses(again, near);
  }

  /** Whether this has become the answer to a made-up name, as when a firewall steps in or a session ends. */
  private async hasChangedTo(look: Look): Promise<boolean> {
    const { before, after } = partsOf(look.response.url);
    const plain = partsOf(this.plainName);
    if (before !== plain.before || after !== plain.after) return false;

    const control = await lookAt(siblingOf(this.plainName, randomStem()), this.asker);
    if (this.plain.hasStatus(control.status)) {
      if (!this.plain.explains(control)) this.plain.learn(control);
      return this.plain.explains(look);
    }
    if (control.status !== look.status) return false;
    if (look.status < 500) this.block = `The server began to answer ${look.status} to every name`;
    return true;
  }

  /** Servers treat extensions, dot files and subfolders each in their own way. */
  private baselineFor(url: URL): Promise<Baseline> {
    const kind = siblingOf(url, 'name').pathname;
    if (kind === this.plainName.pathname) return Promise.resolve(this.plain);
    const known = this.byKind.get(kind);
    if (known) return known;

    if (this.byKind.size >= KINDS_KEPT) this.byKind.clear();
    const baseline = sample(url, this.asker);
    this.byKind.set(kind, baseline);
    baseline.catch(() => this.byKind.delete(kind));
    return baseline;
  }
}

async function lookAt(url: URL, asker: Requester): Promise<Look> {
  return new Look(await asker.ask({ url }, READING));
}

async function sample(like: URL, asker: Requester): Promise<Baseline> {
  const samples: Look[] = [];
  for (const bytes of SAMPLE_STEMS) samples.push(await lookAt(siblingOf(like, randomStem(bytes)), asker));
  return new Baseline(samples);
}
