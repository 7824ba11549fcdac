import type { BufferedSocket } from '../../../platform/net/buffered-socket.js';
import { NetError } from '../../../platform/net/errors.js';
import type { RawGate } from '../../../platform/net/gate.js';
import type { StarttlsProtocol } from '../../../shared/contracts/tls.js';
import { sleep } from '../../../shared/support/abort.js';
import { Semaphore } from '../../../shared/support/semaphore.js';
import { clientHello, type RecordVersion, VERSION_NUMBERS } from '../../protocols/tls/client-hello.js';
import { isSsl2Complete, readSsl2Hello, ssl2ClientHello } from '../../protocols/tls/ssl2.js';
import { negotiateStarttls } from '../../protocols/tls/starttls.js';
import { type Flight, readFlight } from './server-flight.js';

const CONNECTIONS_AT_ONCE = 4;
const TRIES = { reset: 3, timeout: 2, refused: 2 } as Partial<Record<NetError['kind'], number>>;
// The alerts handshake_failure, protocol_version and insufficient_security.
const PLAIN_REFUSALS: readonly (number | undefined)[] = [40, 70, 71];
const REST_OF_FLIGHT_MS = 1000;
// A server of a later version may take an SSL 2 hello for the start of a long record, and wait.
const SSL2_RESPONSE_MS = 2000;
// From this round trip on, connecting ahead is worth the one connection that goes unused.
const FAR_MS = 20;
const AHEAD_WAIT_MS = 200;

export interface TlsPlace {
  host: string;
  port: number;
  starttls: StarttlsProtocol | null;
}

export interface Accepted extends Flight {
  suite: number;
}

/** `stumbled`: the server did not go on, but neither did it say that it has none of these suites. */
export type HelloAnswer = Accepted | 'refused' | 'stumbled';

/** The server closed the connection in place of answering a hello: some servers refuse this way, and others have failed. */
class HungUp extends NetError {
  constructor() {
    super('reset', 'The server closed the connection instead of answering a ClientHello');
  }
}

/** Starts handshakes with one endpoint and reads the server's choice. It never finishes one of its own. */
export class Handshaker {
  /** Whether a hang-up has been taken for a refusal. */
  hasHungUp = false;
  /** Whether anything came back in TLS, if only an alert. */
  hasSpokenTls = false;
  hasConnected = false;
  private minRoundTripMs = Number.POSITIVE_INFINITY;
  private hasFailedAhead = false;
  private readonly turns = new Semaphore(CONNECTIONS_AT_ONCE);

  constructor(
    private readonly gate: RawGate,
    private readonly place: TlsPlace,
    private readonly signal: AbortSignal,
  ) {}

  /** Undefined when the server takes none of these suites in this version. */
  async offer(version: RecordVersion, suites: readonly number[]): Promise<Accepted | undefined> {
    const answer = await this.answerTo(version, suites);
    return typeof answer === 'string' ? undefined : answer;
  }

  async answerTo(version: RecordVersion, suites: readonly number[]): Promise<HelloAnswer> {
    const flight = await this.unlessHungUp((socket) =>
      this.exchange(socket, clientHello({ host: this.place.host, version, suites })),
    );
    return flight ? this.answerIn(flight, version, suites) : 'stumbled';
  }

  /**
   * Connects now for a hello whose suites depend on an answer that is still awaited, which saves a round trip.
   * Undefined if nothing came of it: the caller then asks in the usual way.
   */
  async answerAhead(
    version: RecordVersion,
    next: Promise<readonly number[]>,
  ): Promise<HelloAnswer | undefined> {
    if (this.minRoundTripMs < FAR_MS || this.hasFailedAhead) return undefined;
    try {
      return await this.attempt(async (socket) => {
        // The awaited handshake may need the place that this connection holds, here or at the server.
        const suites = await Promise.race([next, sleep(AHEAD_WAIT_MS + 4 * socket.roundTripMs, this.signal)]);
        if (!suites) throw new NetError('timeout', 'The handshake before this one is late');
        if (suites.length === 0) return undefined;
        const hello = clientHello({ host: this.place.host, version, suites });
        return this.answerIn(await this.exchange(socket, hello), version, suites);
      });
    } catch {
      this.hasFailedAhead = true;
      return undefined;
    }
  }

  private answerIn(flight: Flight, version: RecordVersion, suites: readonly number[]): HelloAnswer {
    const { hello, end, alert } = flight;
    if (hello || end === 'alert') this.hasSpokenTls = true;
    if (hello && (hello.version !== VERSION_NUMBERS[version] || !suites.includes(hello.suite)))
      return 'refused';
    if (end === 'alert') return hello || !PLAIN_REFUSALS.includes(alert) ? 'stumbled' : 'refused';
    return hello ? { ...flight, suite: hello.suite } : 'refused';
  }

  offerSsl2(): Promise<ReturnType<typeof readSsl2Hello>> {
    return this.unlessHungUp(async (socket) => {
      socket.write(ssl2ClientHello());
      const waitMs = Math.min(this.gate.timeoutMs, SSL2_RESPONSE_MS + 4 * socket.roundTripMs);
      const { data, end } = await socket.read(isSsl2Complete, waitMs);
      if (end === 'closed' && data.length === 0) throw new HungUp();
      return readSsl2Hello(data);
    });
  }

  /** TLS 1.3 encrypts the certificates, so this one handshake is left to OpenSSL. */
  certificatesByFullHandshake(): Promise<Buffer[]> {
    return this.converse(async (socket) => {
      await socket.startTls(this.gate.timeoutMs);
      return socket.peerCertificates();
    });
  }

  private async exchange(socket: BufferedSocket, hello: Buffer): Promise<Flight> {
    socket.write(hello);
    const first = await socket.read(
      (data) => Boolean(readFlight(data).end ?? readFlight(data).hello),
      this.gate.timeoutMs,
    );
    if (first.end === 'timeout') throw new NetError('timeout', 'The server did not answer a ClientHello');
    if (first.end === 'closed') throw new HungUp();
    const flight = readFlight(first.data);
    if (flight.end) return flight;

    const withRest = (rest: Buffer): Flight => readFlight(Buffer.concat([first.data, rest]));
    const rest = await socket.read(
      (data) => withRest(data).end !== undefined,
      REST_OF_FLIGHT_MS + 4 * socket.roundTripMs,
    );
    return withRest(rest.data);
  }

  private async unlessHungUp<Result>(
    conversation: (socket: BufferedSocket) => Promise<Result>,
  ): Promise<Result | undefined> {
    try {
      return await this.converse(conversation);
    } catch (error) {
      if (!(error instanceof HungUp)) throw error;
      this.hasHungUp = true;
      return undefined;
    }
  }

  /** One lost connection must not cut a list of suites short, so each is tried again. */
  private async converse<Result>(conversation: (socket: BufferedSocket) => Promise<Result>): Promise<Result> {
    for (let tries = 1; ; tries++) {
      try {
        return await this.attempt(conversation);
      } catch (error) {
        if (!(error instanceof NetError) || tries >= (TRIES[error.kind] ?? 1)) throw error;
      }
      await sleep(20 * tries, this.signal);
    }
  }

  private async attempt<Result>(conversation: (socket: BufferedSocket) => Promise<Result>): Promise<Result> {
    const { host, port, starttls } = this.place;
    const fromStart = async (socket: BufferedSocket): Promise<Result> => {
      this.hasConnected = true;
      this.minRoundTripMs = Math.min(this.minRoundTripMs, socket.roundTripMs);
      if (starttls) await negotiateStarttls(socket, starttls, this.gate.timeoutMs);
      return conversation(socket);
    };
    const release = await this.turns.acquire(this.signal);
    return this.gate.withSocket({ host, port }, fromStart, this.signal).finally(release);
  }
}
