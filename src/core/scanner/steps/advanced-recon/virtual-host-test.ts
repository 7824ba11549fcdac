import { headerValue, redirectOf } from '../../../platform/net/http-message.js';
import type { Unit } from '../../engine/step.js';
import { GuessedResponse } from '../../web/classifier/guessed-response.js';
import { NotFoundBaseline } from '../../web/classifier/not-found-baseline.js';
import { newMarker } from '../../web/pages/marker.js';
import { askForHost, type HostResponse, NO_RESPONSE } from './ask-for-host.js';

const SAMPLES = 3;
const CONFIRMATIONS = 2;

/** Tests whether a name has its own virtual host, unlike both the target's site and the server's default. */
export class VirtualHostTest {
  private readonly defaultSites = new Map<string, Promise<NotFoundBaseline>>();
  private ownSite: Promise<NotFoundBaseline> | undefined;

  constructor(
    private readonly origin: URL,
    private readonly unit: Unit,
  ) {}

  /** The site's response and a made-up name's, if the name has a site. */
  async tryName(name: string): Promise<[site: HostResponse, control: HostResponse] | undefined> {
    const parent = /\..*/.exec(name)?.[0] ?? '';
    const madeUpName = (): string => newMarker() + parent;
    if (!this.defaultSites.has(parent)) this.defaultSites.set(parent, this.sample(madeUpName));
    this.ownSite ??= this.sample(() => this.origin.hostname);
    const [defaultSite, ownSite] = await Promise.all([this.defaultSites.get(parent), this.ownSite]);

    let pair: [HostResponse, HostResponse] | undefined;
    for (let round = 0; round <= CONFIRMATIONS; round++) {
      const response = await askForHost(this.origin, name, this.unit);
      const candidate = comparableOf(response, name);
      if (!this.offersSite(response) || defaultSite?.explains(candidate) || ownSite.explains(candidate))
        return undefined;

      const madeUp = madeUpName();
      const control = await askForHost(this.origin, madeUp, this.unit);
      defaultSite?.learn(comparableOf(control, madeUp));
      if (defaultSite?.confuses(candidate, comparableOf(control, madeUp))) return undefined;
      pair = [response, control];
    }
    return pair;
  }

  /** A site that refuses the request is protected, and one that redirects to the target is only an alias. */
  private offersSite(response: HostResponse): boolean {
    const isSentHome =
      /^(?:https?:)?\/\//.test(headerValue(response, 'location') ?? '') &&
      redirectOf(response)?.hostname === this.origin.hostname;
    return (
      response.status !== NO_RESPONSE && (response.status < 400 || response.status === 401) && !isSentHome
    );
  }

  private async sample(nameOf: () => string): Promise<NotFoundBaseline> {
    const samples: GuessedResponse[] = [];
    for (const name of Array.from({ length: SAMPLES }, nameOf))
      samples.push(comparableOf(await askForHost(this.origin, name, this.unit), name));
    return new NotFoundBaseline(samples);
  }
}

/** Puts the name in the URL, so that the comparison ignores the response's echo of it. */
function comparableOf(response: HostResponse, name: string): GuessedResponse {
  const location = headerValue(response, 'location')?.replace(`//${name}`, '//host.invalid');
  const url = new URL(`http://host.invalid/?${name}`);
  return new GuessedResponse({ ...response, url, headers: { ...response.headers, location } });
}
