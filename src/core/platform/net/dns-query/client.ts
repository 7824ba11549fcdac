import { getServers } from 'node:dns';
import type { DecodedPacket } from 'dns-packet';
import { classifyAddress, isAddress } from '../address.js';
import { NetError } from '../errors.js';
import { type Destination, formatEndpoint } from '../host.js';
import type { Ticket } from '../pacer.js';
import type { Pacing } from '../pacing.js';
import type { Router } from '../router.js';
import type { Traffic } from '../traffic.js';
import { answerOf, conclusive, type DnsAnswer, isConclusive, type RecordType } from './answer.js';
import { Channel } from './channel.js';
import { exchange } from './exchange.js';
import type { Question } from './message.js';

const DNS_PORT = 53;
const MIN_WAIT_MS = { nearby: 50, distant: 400 };

export interface DnsOptions {
  /** `IP:PORT`, or null for the system's. */
  resolver: string | null;
  pacing: Pacing;
  router: Router;
  traffic: Traffic;
  timeoutMs: number;
  signal: AbortSignal;
}

export type QueryOptions = Pick<Question, 'wantsRecursion' | 'skipsValidation'> & { signal?: AbortSignal };

interface Resolver {
  endpoint: string;
  channel: Channel;
}

/** DNS queries of any type. Like all that passes the gate, they are paced, counted and cancellable. */
export class DnsClient {
  /** The server that last answered comes first. */
  private resolvers: Resolver[] | undefined;

  constructor(private readonly options: DnsOptions) {}

  /** Asks the scan's resolver, and gives its answer whatever the code. With none, it throws a `NetError`. */
  async query(name: string, type: RecordType, options: QueryOptions = {}): Promise<DnsAnswer> {
    const { signal = this.options.signal, wantsRecursion, skipsValidation } = options;
    const bare = name.length > 1 && name.endsWith('.') ? name.slice(0, -1) : name;
    const question = { name: bare.toLowerCase(), type, wantsRecursion, skipsValidation };
    let answer = answerOf(question.name, type, await this.askResolvers(question, signal));
    // A resolver under load fails now and then.
    if (!isConclusive(answer))
      answer = answerOf(question.name, type, await this.askResolvers(question, signal));
    return answer;
  }

  /** The values of a name's records. It throws where `query` would leave open whether there are any. */
  async values(name: string, type: RecordType, options?: QueryOptions): Promise<string[]> {
    return conclusive(await this.query(name, type, options)).records.map(({ value }) => value);
  }

  /** Asks a server that is a target, or that a target names. It must be in scope like any other. */
  async queryServer(
    server: Destination,
    name: string,
    type: RecordType,
    { signal = this.options.signal, ...flags }: QueryOptions = {},
  ): Promise<DnsAnswer> {
    const { router, pacing } = this.options;
    const [address] = await router.route(server);
    const channel = this.channelTo(server, address, false, (own) => pacing.of(address).request(own));
    const question = { ...flags, name: name.toLowerCase(), type };
    try {
      return answerOf(question.name, type, await exchange(channel, question, signal));
    } finally {
      channel.close();
    }
  }

  close(): void {
    for (const { channel } of this.resolvers ?? []) channel.close();
  }

  private async askResolvers(question: Question, signal: AbortSignal): Promise<DecodedPacket> {
    this.resolvers ??= this.openResolvers();
    const { resolvers } = this;
    let failure: NetError | undefined;
    for (const resolver of resolvers) {
      try {
        const response = await exchange(resolver.channel, question, signal);
        if (failure) this.resolvers = [resolver, ...resolvers.filter((other) => other !== resolver)];
        return response;
      } catch (error) {
        if (!(error instanceof NetError) || error.kind === 'dns') throw error;
        failure ??= new NetError('dns', `The resolver ${resolver.endpoint} failed. ${error.message}`);
      }
    }
    throw failure ?? new NetError('dns', 'This machine has no DNS server; name one with --resolver');
  }

  private openResolvers(): Resolver[] {
    const { resolver, pacing } = this.options;
    return (resolver === null ? getServers() : [resolver]).map((text) => {
      const server = serverOf(text);
      // The system's resolver on loopback is a stub, which hands every query on.
      const isNearby = resolver !== null && classifyAddress(server.host) === 'loopback';
      const channel = this.channelTo(server, server.host, isNearby, (own) =>
        pacing.of(server.host).query(isNearby, own),
      );
      return { endpoint: formatEndpoint(server), channel };
    });
  }

  private channelTo(
    { host, port }: Destination,
    address: string,
    isNearby: boolean,
    takeTicket: (signal: AbortSignal) => Promise<Ticket>,
  ): Channel {
    const shortestWaitMs = MIN_WAIT_MS[isNearby ? 'nearby' : 'distant'];
    const { pacing, timeoutMs, traffic } = this.options;
    const isUnpaced = isNearby && pacing.rates.rate === null && pacing.rates.globalRate === null;
    return new Channel({
      address,
      port,
      timeoutMs,
      shortestWaitMs,
      pace: isUnpaced ? undefined : async (signal) => (await takeTicket(signal)).done(),
      count: () => traffic.request('DNS', host, address, port),
    });
  }
}

function serverOf(text: string): Destination {
  if (isAddress(text)) return { host: text, port: DNS_PORT };
  const colon = text.lastIndexOf(':');
  return { host: text.slice(0, colon).replace(/[[\]]/g, ''), port: Number(text.slice(colon + 1)) };
}
