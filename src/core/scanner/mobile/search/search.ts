import { ownTurn } from '../../../shared/support/abort.js';
import { detach } from '../../../shared/support/text.js';
import { maskCredentials } from '../../secrets/credentials.js';
import type { Archive } from '../archive.js';
import { shown } from '../document.js';
import { APP_LIMITS, BadApp, DamagedArchive } from '../limits.js';
import type { App, Searched } from '../profile.js';
import { endpointsIn } from './endpoints.js';
import { textsOf } from './texts.js';

const WINDOW = 256 * 1024;
/** Longer than any credential, so that each lies whole in the window that reports it. */
const MARGIN = 10_000;

/** A table of strings can name one text many times. */
const MAX_GROWTH = 10;

const MEDIA = /\.(?:png|jpe?g|gif|webp|heic|avif|mp[34]|m4[av]|mov|webm|ogg|wav|caf|[ot]tf|ttc|woff2?|car)$/i;
const PAPERWORK = /(?:^|\/)(?:META-INF|_CodeSignature)\/|licen[cs]e|notice|acknowledg|\.mobileprovision$/i;

/** Looks through an app's files for credentials and endpoints, in bounded memory. */
export class AppSearch {
  private readonly credentials = new Map<string, App['credentials'][number]>();
  private readonly endpoints = new Map<string, App['endpoints'][number]>();
  private readonly countsByHost = new Map<string, number>();
  private hasMoreEndpoints = false;
  private gap: string | null = null;

  /** @param isOutOfTime Tells an abort for the time limit, which keeps what was found, from a cancellation. */
  constructor(
    private readonly archive: Archive,
    private readonly signal: AbortSignal,
    private readonly isOutOfTime: () => boolean,
  ) {}

  async run(): Promise<Searched> {
    for (const name of this.archive.names.filter((one) => !MEDIA.test(one))) {
      try {
        await this.searchEntry(name);
      } catch (error) {
        if (this.isOutOfTime()) {
          this.gap = `The search of the app's files was stopped after ${APP_LIMITS.seconds} s`;
          break;
        }
        this.signal.throwIfAborted();
        const isOwnFault = error instanceof BadApp || error instanceof RangeError;
        if (!isOwnFault || error instanceof DamagedArchive) throw error;
        this.gap ??= `${shown(name)} could not be read to its end`;
      }
    }
    return {
      credentials: [...this.credentials.values()],
      endpoints: [...this.endpoints.values()],
      hasMoreEndpoints: this.hasMoreEndpoints,
      searchGap: this.gap,
    };
  }

  private async searchEntry(name: string): Promise<void> {
    let [text, from] = ['', 0];
    let room = WINDOW + MAX_GROWTH * this.archive.sizeOf(name);
    for await (const piece of textsOf(this.archive, name)) {
      room -= piece.length;
      if (room < 0) throw new BadApp('repeats its text without end');
      text += piece;
      while (text.length >= WINDOW) {
        this.sift(name, text.slice(0, WINDOW), from, WINDOW - MARGIN);
        [text, from] = [text.slice(WINDOW - 2 * MARGIN), MARGIN];
        await ownTurn(this.signal);
      }
    }
    this.sift(name, text, from, text.length);
  }

  private sift(name: string, text: string, from: number, to: number): void {
    const { masked, credentials } = maskCredentials(text);
    for (const { at, ...credential } of credentials) {
      if (at < from || at >= to || this.credentials.has(credential.label)) continue;
      if (this.credentials.size < APP_LIMITS.credentials)
        this.credentials.set(credential.label, { ...credential, entry: shown(name) });
      else
        this.gap ??= `The app holds more than ${APP_LIMITS.credentials} credentials; only the first are listed`;
    }
    for (const { url, at } of PAPERWORK.test(name) ? [] : endpointsIn(masked)) {
      if (at >= from && at < to && !this.endpoints.has(url.href)) this.addEndpoint(url, name);
    }
  }

  private addEndpoint({ href, host }: URL, name: string): void {
    const count = this.countsByHost.get(host) ?? 0;
    // Libraries name many pages on a few hosts, which must not crowd out the app's own.
    const room = count === 0 ? APP_LIMITS.endpoints : APP_LIMITS.endpoints / 2;
    if (this.endpoints.size >= room || count >= APP_LIMITS.endpointsPerHost) {
      this.hasMoreEndpoints = true;
      return;
    }
    this.countsByHost.set(host, count + 1);
    this.endpoints.set(href, { url: detach(href), entry: shown(name) });
  }
}
