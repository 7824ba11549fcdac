import { NetError } from '../../../platform/net/errors.js';
import { TLS_VERSIONS, type TlsProtocol, type TlsVersion } from '../../../shared/contracts/tls.js';
import type { RecordVersion } from '../../protocols/tls/client-hello.js';
import { SSL2_CIPHERS } from '../../protocols/tls/ssl2.js';
import {
  formatSuiteId,
  isChaCha,
  keyExchangeOf,
  nameOfSuite,
  suiteGroups,
} from '../../protocols/tls/suites.js';
import type { Accepted, Handshaker, HelloAnswer } from './handshaker.js';
import { primeBitsOf } from './server-flight.js';

const MAX_CHAINS = 4;
/** After this many suites, the next connection is opened while an answer is awaited. */
const LONG_LIST = 4;

interface Found {
  suites: number[];
  serverOrder: boolean | null;
}

/** Learns every version and suite that an endpoint accepts. Partial results are kept if it is stopped. */
export class Survey {
  dhBits: number | null = null;
  private usesPrime = false;
  private readonly found = new Map<TlsVersion, Found>();
  /** By the server's own certificate, in base64. */
  private readonly chainsSeen = new Map<string, { chain: Buffer[]; rank: number }>();

  constructor(private readonly handshaker: Handshaker) {}

  get protocols(): TlsProtocol[] {
    return TLS_VERSIONS.flatMap((version) => {
      const found = this.found.get(version);
      if (!found) return [];
      const ciphers = found.suites.map(
        (id) => (version === 'SSLv2' && SSL2_CIPHERS.get(id)) || nameOfSuite(id),
      );
      return [
        { version, ciphers, cipher_ids: found.suites.map(formatSuiteId), server_order: found.serverOrder },
      ];
    });
  }

  /** The chain that an up-to-date client gets comes first. */
  get chains(): Buffer[][] {
    return [...this.chainsSeen.values()].sort((a, b) => b.rank - a.rank).map(({ chain }) => chain);
  }

  /** Throws the first failure, once everything else has been tried. */
  async run(): Promise<void> {
    // The likeliest version goes first, so that a dead or silent port costs one time-out and not fifteen.
    const opening = await this.handshaker
      .offer('TLSv1.2', suiteGroups('TLSv1.2')[0] ?? [])
      .catch(ignoreTimeout);
    if (opening === 'timeout') await this.handshaker.offer('TLSv1.3', suiteGroups('TLSv1.3')[0] ?? []);

    await allSettled(
      TLS_VERSIONS.map((version) => (version === 'SSLv2' ? this.surveySsl2() : this.surveyVersion(version))),
    );
    await this.confirmStillAnswering();
    if (this.found.has('TLSv1.3') && this.chainsSeen.size === 0) {
      this.keepChain(await this.handshaker.certificatesByFullHandshake(), 0);
    }
    if (this.usesPrime && this.dhBits === null)
      throw new NetError('protocol', "The server's Diffie-Hellman group could not be read");
  }

  private async surveySsl2(): Promise<void> {
    const hello = await this.handshaker.offerSsl2();
    if (!hello) return;
    this.found.set('SSLv2', { suites: hello.ciphers, serverOrder: null });
    if (hello.certificate.length > 0) this.keepChain([hello.certificate], 0);
  }

  private async surveyVersion(version: RecordVersion): Promise<void> {
    const groups = suiteGroups(version).map((group, index) => this.eliminate(version, group, index === 0));
    const lists = (await allSettled(groups)).flat();
    const found = this.found.get(version);
    if (!found) return;
    found.suites = lists.flat();
    found.serverOrder = await this.hasServerOrder(version, found.suites);
    if (found.serverOrder) found.suites = await this.merge(version, lists);
  }

  /** Offers a group again and again, each time without the suite just chosen. Gives lists in the order chosen. */
  private async eliminate(
    version: RecordVersion,
    group: readonly number[],
    isEveryday: boolean,
  ): Promise<number[][]> {
    const chosen: number[] = [];
    let ahead: Promise<HelloAnswer | undefined> | undefined;
    try {
      for (let rest = group; rest.length > 0; rest = rest.filter((id) => !chosen.includes(id))) {
        const ask = (): Promise<HelloAnswer> => this.handshaker.answerTo(version, rest);
        const pending: Promise<HelloAnswer> = ahead?.then((answer) => answer ?? ask()) ?? ask();
        if (chosen.length >= LONG_LIST) {
          const next = pending.then(
            (answer) => (typeof answer === 'string' ? [] : rest.filter((id) => id !== answer.suite)),
            () => [],
          );
          ahead = this.handshaker.answerAhead(version, next);
        }
        const answer = await pending;
        if (answer === 'stumbled' && isEveryday)
          return [chosen, ...(await this.eliminateApart(version, rest))];
        if (typeof answer === 'string') break;
        this.keep(version, answer, isEveryday && chosen.length === 0);
        chosen.push(answer.suite);
      }
    } finally {
      await ahead;
    }
    return [chosen];
  }

  /** A server may pick a key exchange that it then cannot do, such as DHE without a group, and hide the rest. */
  private async eliminateApart(version: RecordVersion, suites: readonly number[]): Promise<number[][]> {
    const exchangeOf = (id: number): string => keyExchangeOf(nameOfSuite(id));
    const exchanges = [...new Set(suites.map(exchangeOf))];
    if (exchanges.length < 2) return [];
    const groups = exchanges.map((exchange) => suites.filter((id) => exchangeOf(id) === exchange));
    return (await allSettled(groups.map((group) => this.eliminate(version, group, false)))).flat();
  }

  /** Offers two suites both ways round. ChaCha20 is left out if possible, as it may have a rule of its own. */
  private async hasServerOrder(version: RecordVersion, suites: readonly number[]): Promise<boolean | null> {
    const plain = suites.filter((id) => !isChaCha(id));
    const candidates = plain.length >= 2 ? plain : suites;
    if (candidates.length < 2) return null;
    const pair = [candidates[0] ?? 0, candidates.at(-1) ?? 0];
    const [forwards, backwards] = await allSettled(
      [pair, pair.toReversed()].map((order) => this.handshaker.offer(version, order)),
    );
    return forwards && backwards ? forwards.suite === backwards.suite : null;
  }

  /** Each list is in the server's order already; the server picks among their heads. */
  private async merge(version: RecordVersion, lists: readonly number[][]): Promise<number[]> {
    const merged: number[] = [];
    for (;;) {
      const rests = lists
        .map((list) => list.filter((id) => !merged.includes(id)))
        .filter((list) => list.length > 0);
      const heads = rests.map(([head = 0]) => head).sort((a, b) => Number(isChaCha(a)) - Number(isChaCha(b)));
      const accepted = heads.length > 1 ? await this.handshaker.offer(version, heads) : undefined;
      if (!accepted) return [...merged, ...rests.flat()];
      merged.push(accepted.suite);
    }
  }

  /** A server that began to hang up on everything would otherwise seem to have few suites. */
  private async confirmStillAnswering(): Promise<void> {
    const version = TLS_VERSIONS.findLast((candidate) => this.found.has(candidate));
    if (!this.handshaker.hasHungUp || !version || version === 'SSLv2') return;
    if (await this.handshaker.offer(version, this.found.get(version)?.suites.slice(0, 1) ?? [])) return;
    throw new NetError('reset', 'The server stopped answering handshakes that it had accepted');
  }

  private keep(
    version: RecordVersion,
    { suite, certificates, keyExchange }: Accepted,
    isFavourite: boolean,
  ): void {
    const found = this.found.get(version) ?? { suites: [], serverOrder: null };
    this.found.set(version, found);
    found.suites.push(suite);
    this.keepChain(certificates, 2 * TLS_VERSIONS.indexOf(version) + Number(isFavourite));

    const hasPrime = /^(?:DHE_(?:RSA|DSS)|DH_anon)/.test(keyExchangeOf(nameOfSuite(suite)));
    this.usesPrime ||= hasPrime;
    const bits = hasPrime && keyExchange ? primeBitsOf(keyExchange) : undefined;
    if (bits) this.dhBits = Math.min(bits, this.dhBits ?? bits);
  }

  private keepChain(chain: Buffer[], rank: number): void {
    const key = chain[0]?.toString('base64');
    const seen = key === undefined ? undefined : this.chainsSeen.get(key);
    if (key === undefined || (seen ? seen.rank >= rank : this.chainsSeen.size >= MAX_CHAINS)) return;
    this.chainsSeen.set(key, { chain, rank });
  }
}

function ignoreTimeout(error: unknown): 'timeout' {
  if (error instanceof NetError && error.kind === 'timeout') return 'timeout';
  throw error;
}

/** Like `Promise.all`, but nothing is left running when it rejects. */
async function allSettled<Value>(promises: readonly Promise<Value>[]): Promise<Value[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}
