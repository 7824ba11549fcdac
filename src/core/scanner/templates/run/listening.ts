import { type Callback, NoListener, type TimedCall } from '../../engine/callbacks.js';
import type { CallControl } from '../../engine/control.js';
import type { Unit } from '../../engine/step.js';
import { STAND_INS } from '../format/rehearse.js';
import { type Block, namesReadBy } from '../format/template.js';
import type { Lookup } from '../language/values.js';

const WAIT_MS = 2000;

/** A template's share of the scan's callback listener. */
export class Listening {
  private calls: TimedCall[] = [];

  private constructor(
    private readonly callback: Callback,
    private readonly target: URL,
    private readonly unit: Unit,
    private readonly first = callback,
  ) {}

  /** Throws `NoListener`. */
  static async start(target: URL, unit: Unit): Promise<Listening> {
    return new Listening(await unit.callbacks.issue(target), target, unit);
  }

  /** It stands where a template expects a host. */
  get address(): string {
    return this.callback.address;
  }

  /** What has come, for the evidence. */
  get lines(): string[] {
    return this.calls.map(
      ({ protocol, from }) => `The scan's listener got a call in ${protocol.toUpperCase()} from ${from}.`,
    );
  }

  /** What a retest needs to know of the call, if one came. */
  get call(): CallControl | undefined {
    const [first] = this.calls;
    return first && { delayMs: first.delayMs, isLocal: first.isLocal };
  }

  /** For a control, whose calls must not be taken for the probe's. */
  async another(): Promise<Listening> {
    return new Listening(await this.unit.callbacks.issue(this.target), this.target, this.unit, this.first);
  }

  readonly inPlaceOfFirst = (text: string): string =>
    text.replaceAll(tokenOf(this.first), tokenOf(this.callback));

  /** Throws `NoListener` if the text puts a label before an address that is no name of the listener's zone. */
  withStandIn(text: string): string {
    const forms = [this.address, encodeURIComponent(this.address)];
    if (!this.callback.hasDns && forms.some((form) => text.includes(`.${form}`)))
      throw new NoListener('Not tested: it needs a DNS zone for the callback listener (--callback-zone)');
    return forms.reduce((result, form) => result.replaceAll(form, STAND_INS.callback), text);
  }

  /** If the request's matchers look at calls, waits for them, and gives the response once with each. */
  async withCalls(views: Lookup[], block: Block): Promise<Lookup[]> {
    const [view] = views;
    if (!view || ![...namesReadBy(block)].some((name) => name.startsWith('interactsh_'))) return views;
    this.calls = await this.callback.calls(
      WAIT_MS + 2 * (this.unit.earlier?.control?.call?.delayMs ?? 0),
      this.unit.signal,
    );
    // A target that fetches an address need not look it up, and has shown more than a lookup would.
    const seen = this.calls.flatMap((call) =>
      call.protocol === 'http' ? [call, { ...call, protocol: 'dns' }] : [call],
    );
    const withCall = seen.map(({ protocol, method, token, userAgent, from }): Lookup => {
      const request = `${method} /${token} HTTP/1.1\r\nHost: ${this.address}\r\nUser-Agent: ${userAgent}\r\n`;
      const fields = new Map([
        ['interactsh_protocol', protocol],
        ['interactsh_request', request],
        ['interactsh_ip', from],
      ]);
      return (name) => fields.get(name) ?? view(name);
    });
    return [...withCall, ...views];
  }

  /** Silence shows a fix only where the target is known to reach the listener. */
  async isTelling(): Promise<boolean> {
    const { callbacks, earlier } = this.unit;
    return (
      this.calls.length > 0 || callbacks.isReachableFrom(this.target, earlier?.control?.call?.isLocal ?? true)
    );
  }
}

function tokenOf({ address }: Callback): string {
  return address.slice(address.lastIndexOf('/') + 1);
}
