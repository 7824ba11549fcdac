import { refusalOf } from '../../../platform/net/errors.js';
import { destinationOf } from '../../../platform/net/host.js';
import { LIMITS } from '../../../shared/catalogue/limits.js';
import { formatNumber } from '../../../shared/catalogue/units.js';
import { nameIn } from '../../dns/name.js';
import { contactsHosts, NameSearch } from '../../dns/name-search.js';
import type { CoverageNote, Unit } from '../../engine/step.js';
import { maskCredentials } from '../../secrets/credentials.js';
import type { Capture, SourcePage } from './sources/source.js';

const MAX_NAMES_PER_SOURCE = 20_000;
const DECORATION = /\.(?:png|jpe?g|gif|webp|avif|svg|ico|bmp|css|woff2?|ttf|otf|eot|mp[34]|webm)$/i;

/** Keeps the names and URLs of a source that belong to the domain. Sources match loosely and hold much junk. */
export class Harvest {
  private readonly names = new Set<string>();
  private readonly places = new Set<string>();

  constructor(
    private readonly domain: string,
    private readonly source: string,
    private readonly unit: Unit,
  ) {}

  /** Returns a coverage gap if some names could not be looked up. */
  async take({ names = [], captures = [] }: SourcePage): Promise<CoverageNote | undefined> {
    const hosts = captures.flatMap((capture) => this.takeCapture(capture) ?? []);
    // An archive also holds mistyped hosts, which a wildcard once answered for.
    const options = { source: this.source, isAttested: captures.length === 0 };
    return new NameSearch(this.newOnes([...names, ...hosts]), options, this.unit).run();
  }

  private newOnes(texts: readonly string[]): string[] {
    const fresh: string[] = [];
    for (const name of texts.map(nameIn)) {
      if (!name?.endsWith(`.${this.domain}`) || this.names.has(name)) continue;
      if (this.names.size >= MAX_NAMES_PER_SOURCE) {
        const reason = `More than ${formatNumber(MAX_NAMES_PER_SOURCE)} names from one source`;
        this.unit.cover({ status: 'skipped', place: `Further names under ${this.domain}`, reason });
        break;
      }
      this.names.add(name);
      fresh.push(name);
    }
    return fresh;
  }

  /** Returns the URL's host. */
  private takeCapture({ url: text, timestamp }: Capture): string | undefined {
    if (text.length > LIMITS.urlLength || !/^https?:\/\//i.test(text) || !URL.canParse(text))
      return undefined;
    const url = Object.assign(new URL(text), { username: '', password: '', hash: '' });
    const { host } = destinationOf(url);
    if (host !== this.domain && !host.endsWith(`.${this.domain}`)) return undefined;

    // A thousand captures of one page with other values are one place to test.
    const place = [url.host, url.pathname, ...[...new Set(url.searchParams.keys())].sort()].join(' ');
    if (DECORATION.test(url.pathname) || this.places.has(place)) return host;
    this.places.add(place);
    const shown = this.unit.redactor.text(maskCredentials(url.href).masked);
    const data = { url: shown, source: this.source, captured_at: timeOf(timestamp) };
    this.unit.observe({ kind: 'archived_url', data });

    const { scope } = this.unit;
    const denial = scope.concernsHost(host) ? undefined : scope.check(destinationOf(new URL(url.origin)));
    if (denial && contactsHosts(this.unit))
      this.unit.observe({ kind: 'refusal', data: refusalOf(`${url.origin}/`, denial, this.source) });
    return host;
  }
}

function timeOf(timestamp: string | undefined): string | null {
  const [, year, month, day, hour, minute, second] =
    /^(\d{4})(..)(..)(..)(..)(..)$/.exec(timestamp ?? '') ?? [];
  const time = Date.parse(`${year}-${month}-${day}T${hour}:${minute}:${second}Z`);
  return Number.isNaN(time) ? null : new Date(time).toISOString();
}
