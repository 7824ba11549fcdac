import { headerValue, redirectOf } from '../../../platform/net/http-message.js';
import type { Unit } from '../../engine/step.js';
import { GuessedResponse } from '../../web/classifier/guessed-response.js';
import { NotFoundBaseline } from '../../web/classifier/not-found-baseline.js';
import { newMarker } from '../../web/pages/marker.js';
import { askForHost, type HostResponse, NO_RESPONSE } from './ask-for-host.js';

const SAMPLES = 3;
const CONFIRMATIONS = 2;

/** Tells a name that has a site of its own from the target's site and from the server's answer to any name. */
export class HostTrial {
  private readonly strangers = new Map<string, Promise<NotFoundBaseline>>();
  private ownSite: Promise<NotFoundBaseline> | undefined;

  constructor(
    private readonly origin: URL,
    private readonly unit: Unit,
  ) {}

  /** The site's response and a made-up name's, if the name has a site. */
  async tryName(name: string): Promise<[site: HostResponse, control: HostResponse] | undefined> {
    const parent = /\..*/.exec(name)?.[0] ?? '';
    const stranger = (): string => newMarker() + parent;
    if (!this.strangers.has(parent)) this.strangers.set(parent, this.sample(stranger));
    this.ownSite ??= this.sample(() => this.origin.hostname);
    const [strangers, ownSite] = await Promise.all([this.strangers.get(parent), this.ownSite]);

    let pair: [HostResponse, HostResponse] | undefined;
    for (let round = 0; round <= CONFIRMATIONS; round++) {
      const response = await askForHost(this.origin, name, this.unit);
      const look = lookOf(response, name);
      if (!this.offersSite(response) || strangers?.explains(look) || ownSite.explains(look)) return undefined;

      const madeUp = stranger();
      const control = await askForHost(this.origin, madeUp, this.unit);
      strangers?.learn(lookOf(control, madeUp));
      if (strangers?.confuses(look, lookOf(control, madeUp))) return undefined;
      pair = [response, control];
    }
    return pair;
  }

  /** A site that turns us away is protected, and one that sends us to the target's is only another name for it. */
  private offersSite(response: HostResponse): boolean {
    const isSentHome =
      /^(?:https?:)?\/\//.test(headerValue(response, 'location') ?? '') &&
      redirectOf(response)?.hostname === this.origin.hostname;
    return (
      response.status !== NO_RESPONSE && (response.status < 400 || response.status === 401) && !isSentHome
    );
  }

  private async sample(nameOf: () => string): Promise<NotFoundBaseline> {
    const looks: GuessedResponse[] = [];
    for (const name of Array.from({ length: SAMPLES }, nameOf))
      looks.push(lookOf(await askForHost(this.origin, name, this.unit), name));
    return new NotFoundBaseline(looks);
  }
}

/** Sets the echo of the name aside: a look ignores the words of its own URL. */
function lookOf(response: HostResponse, name: string): GuessedResponse {
  const location = headerValue(response, 'location')?.replace(`//${name}`, '//host.invalid');
  const url = new URL(`http://host.invalid/?${name}`);
  return new GuessedResponse({ ...response, url, headers: { ...response.headers, location } });
}
