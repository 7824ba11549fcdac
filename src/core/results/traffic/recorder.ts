import { constants, deflateSync } from 'node:zlib';
import type { Exchanged } from '../../platform/net/http/exchanged.js';
import { SIGN_IN } from '../../platform/net/http/send-options.js';
import { type HttpResponse, headerValue } from '../../platform/net/http-message.js';
import type { TrafficBatch } from '../../scanner/engine/batch.js';
import type { Plan } from '../../scanner/engine/plan.js';
import { TRAFFIC_LIMITS } from '../../shared/catalogue/limits.js';
import { MEBIBYTE } from '../../shared/catalogue/units.js';
import type { Redactor } from '../../shared/redaction/redact.js';
import type { Entry, HeaderPair, Limited, Omission, Tally } from './entry.js';
import { ExchangeRedactor } from './redact-exchange.js';

const LIMITS = { ...TRAFFIC_LIMITS.total, misses: TRAFFIC_LIMITS.misses };
const CHUNK_LENGTH = MEBIBYTE / 2;
/** What an entry takes beside its texts. */
const ENTRY_BYTES = 250;
const SNIFFED_BYTES = 1024;
/** For requests that no unit makes, such as those that wait for a target. */
const ENGINE = 'engine';

/** Keeps the HTTP requests of one run of a scan, redacted and within the limits, until they are committed. */
export class TrafficRecorder {
  private readonly redactor: ExchangeRedactor;
  private readonly room: Record<Limited, number>;
  private lines: string[] = [];
  private length = 0;
  private chunks: string[] = [];
  private tally: Tally = new Map([['listed', 0]]);

  /**
   * @param before What the scan's earlier runs have recorded.
   * @param parts How many runs share the room that is left.
   */
  constructor(
    private readonly plan: Pick<Plan, 'keepsResponses' | 'identities'>,
    redactor: Redactor,
    before: Tally,
    parts = 1,
  ) {
    this.redactor = new ExchangeRedactor(redactor);
    this.room = { ...LIMITS };
    for (const name of Object.keys(LIMITS) as Limited[])
      this.room[name] = (LIMITS[name] - (before.get(`used ${name}`) ?? 0)) / parts;
  }

  record(exchange: Exchanged): void {
    const { response, options } = exchange;
    const isMiss = !this.plan.keepsResponses && options.isGuess && response?.status === 404;
    if (isMiss && this.room.misses <= 0) this.count('miss');
    else if (this.room.requests <= 0) this.count('request');
    else this.keep(this.entryOf(exchange, isMiss));
  }

  count(name: Parameters<Tally['get']>[0], amount = 1): void {
    this.tally.set(name, (this.tally.get(name) ?? 0) + amount);
  }

  /** What has been recorded since the last call. */
  take(): TrafficBatch {
    this.pack();
    const { chunks, tally } = this;
    [this.chunks, this.tally] = [[], new Map()];
    return { chunks, tally };
  }

  private entryOf(exchange: Exchanged, isMiss = false): Entry {
    const { request, response, options, sentAt } = exchange;
    const totalMs = Math.round(performance.now() - sentAt);
    const at = Date.now() - totalMs;
    const withoutBody = request.body && this.room.requestBodies <= 0 ? 'requestBody' : undefined;
    const isFull = response && this.room.responseHeaders <= 0;
    const withoutHeaders = isMiss ? 'missHeaders' : isFull ? 'responseHeaders' : undefined;
    const withoutResponse = response && this.whyNoBody(response, exchange);
    const omissions = new Set<Omission>(
      ([withoutBody, withoutHeaders, withoutResponse] as const).filter((one) => one !== undefined),
    );
    const wanted = {
      body: !withoutBody,
      responseHeaders: !withoutHeaders,
      responseBody: !withoutResponse && Boolean(response?.body.length),
    };
    const shown = this.redactor.redact(exchange, wanted, omissions);

    return {
      at,
      waitMs: Math.min(totalMs, Math.round(response?.elapsedMs || totalMs)),
      totalMs,
      step: options.sender?.step ?? ENGINE,
      task: options.sender?.task,
      check: options.template ?? options.sender?.check,
      identity: request.as ?? this.plan.identities[0]?.name,
      address: exchange.address,
      isHttp2: response?.isHttp2,
      method: request.method ?? 'GET',
      origin: request.url.origin,
      target: shown.target,
      headers: shown.headers,
      body: shown.body,
      bodyBytes: Buffer.byteLength(request.body ?? '', request.charset === 'latin1' ? 'latin1' : 'utf8'),
      status: response?.status ?? 0,
      error: shown.error,
      responseHeaders: shown.responseHeaders,
      responseBody: shown.responseBody,
      responseBytes: response?.body.length ?? 0,
      omissions: [...omissions],
    };
  }

  private whyNoBody(response: HttpResponse, { request, options }: Exchanged): Omission | undefined {
    const { body, status } = response;
    if (body.length === 0) {
      const hasNone = request.method === 'HEAD' || headerValue(response, 'content-length') === '0';
      return !hasNone && options.wantsBody ? 'unread' : undefined;
    }
    if (!this.plan.keepsResponses) return 'unasked';
    if (options.sender === SIGN_IN) return 'signIn';
    if ((options.isGuess || options.template) && status < 300) return 'leak';
    if (body.subarray(0, SNIFFED_BYTES).includes(0)) return 'binary';
    return this.room.responseBodies <= 0 ? 'responseBody' : undefined;
  }

  private keep(entry: Entry): void {
    this.count('listed');
    if (entry.omissions.includes('missHeaders')) this.use('misses', 1);
    for (const omission of entry.omissions) this.count(omission);
    this.use('requests', ENTRY_BYTES + entry.target.length + lengthOf(entry.headers));
    this.use('responseHeaders', lengthOf(entry.responseHeaders));
    if (entry.body) this.use('requestBodies', bytesInFile(entry.body));
    if (entry.responseBody) this.use('responseBodies', bytesInFile(entry.responseBody));

    const line = JSON.stringify(entry);
    this.lines.push(line);
    this.length += line.length;
    if (this.length >= CHUNK_LENGTH) this.pack();
  }

  private use(name: Limited, amount: number): void {
    this.room[name] -= amount;
    this.count(`used ${name}`, amount);
  }

  private pack(): void {
    if (this.lines.length === 0) return;
    const packed = deflateSync(`[${this.lines.join()}]`, { level: constants.Z_BEST_SPEED });
    this.chunks.push(packed.toString('base64'));
    [this.lines, this.length] = [[], 0];
  }
}

function lengthOf(headers: readonly HeaderPair[]): number {
  return headers.reduce((sum, [name, value]) => sum + name.length + value.length, 0);
}

/** With its escapes, which can make a hostile text six times as long. */
function bytesInFile(text: string): number {
  return Buffer.byteLength(JSON.stringify(text));
}
