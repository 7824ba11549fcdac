import type { HttpResponse } from '../../../platform/net/http-message.js';
import type { Confidence, Severity } from '../../../shared/contracts/finding.js';
import type { Json } from '../../../shared/readers/parse-json.js';
import type { CheckInfo, Detection } from '../../engine/check.js';
import type { Unit } from '../../engine/step.js';
import { addsNoMessage } from '../classifier/compare.js';
import { decodeBody } from '../extract/index.js';
import { type EvidenceResponse, evidenceOf, excerptOf } from '../pages/evidence.js';
import { isMadeUp } from '../pages/marker.js';
import { asText } from '../requests/insertion/slot.js';
import { type InsertionPoint, markerOfRead, withValue } from '../requests/insertion-points.js';
import { isWrite } from '../requests/request-template.js';
import { siteMapOf } from '../site-map/site-map.js';
import { sendTemplate } from './sender.js';
import { requestKeyOf, SharedResponses } from './shared-responses.js';

const SEARCHED_BYTES = 2 * 1024 * 1024;
const FIREWALL_STATUSES = [403, 406];
const AROUND_EXCERPT = 100;
/** A retest looks at each of its probes again. A scan needs only the first few and the last. */
const MAX_KEPT = { retest: 60, scan: 4 };

/** An active check of one insertion point. A retest is the same call. */
export interface InputCheck extends CheckInfo {
  /** Applications commonly fix this flaw by answering 403, so that is no sign of a firewall. */
  isFixedByRefusal?: boolean;
  /** It is not tested where the callback listener is off. */
  needsListener?: boolean;
  /** The flaw shows only on a record that exists, whatever the page repeats of its input. */
  needsRecord?: boolean;
  /** The flaw shows only where the page repeats the input. */
  needsEcho?: boolean;
  /** Tells apart the checks of one task that share an id. */
  technique?: string;
  /** The id of an earlier check whose finding on the same input includes this one's. */
  impliedBy?: string;
  /** The insertion points that it is for. By default all but the names of files, where each probe leaves a file. */
  accepts?(input: InsertionPoint): boolean;
  /** Whether it is worth running although the ordinary request fails, and fails alike with any odd value. */
  triesFailingRequest?(input: InsertionPoint): boolean;
  /** Whether it is worth running although a made-up value is rejected, since the flaw may be in the lookup itself. */
  triesRejectingInput?(input: InsertionPoint): boolean;
  /** A large application gets the check only where this holds. Elsewhere it is shown as not tested. */
  isHintedAt?(input: InsertionPoint, ordinary: HttpResponse): boolean;
  /** Whether the input looks made for this flaw, so that the check runs before the others. */
  suits?(input: InsertionPoint): boolean;
  /** Whether a probe that the checks share hints at this flaw. If not, other inputs are tested first. */
  showsPromise?(input: InsertionPoint, probe: Probe): Promise<boolean>;
  run(input: InsertionPoint, probe: Probe): Promise<Detection | undefined>;
}

export function accepts(check: InputCheck, input: InsertionPoint): boolean {
  return check.accepts?.(input) ?? input.in !== 'file';
}

export interface ProbeResponse {
  response: HttpResponse;
  /** The body, without the user's secrets. */
  text: string;
}

export interface Proof {
  summary: string;
  /** The probe first, then its control and its repeats. */
  exhibits: [EvidenceResponse, ...EvidenceResponse[]];
  severity?: Severity;
  confidence?: Confidence;
}

/** For a probe whose values go out together with those of other parameters. */
interface Batch {
  baseline: ProbeResponse;
  send(value: Json, follows: boolean): Promise<HttpResponse>;
}

/** Sends a request template with other values at one insertion point, through the gate, and turns responses into evidence. */
export class Probe {
  /** A made-up value is rejected, so only the likeliest probes are worth sending. */
  isRejecting = false;
  /** When its last response came, on the monotonic clock. */
  answeredAt = 0;
  private key: string | undefined;
  private refusal: number | undefined;
  /** Where rejected values are sent, if that page said nothing of the first with a quote in it. */
  private landing: HttpResponse | null | undefined;
  private readonly kept = new Map<string, Promise<ProbeResponse>>();
  readonly sent: { value: string; response: HttpResponse }[] = [];

  constructor(
    private readonly input: InsertionPoint,
    readonly unit: Unit,
    private readonly batch?: Batch,
  ) {
    if (batch) this.kept.set('baseline', Promise.resolve(batch.baseline));
  }

  get isBatched(): boolean {
    return this.batch !== undefined;
  }

  /** A write is sent for each unit that needs it, and a retest trusts nothing that it did not see itself. */
  get sharesResponses(): boolean {
    return !this.isRetest && !isWrite(this.input.operation);
  }

  /** The response to a made-up value, which the checks of a read share. */
  sendMarker(): Promise<ProbeResponse> {
    return this.once('marker', () => this.send(markerOfRead(this.input)));
  }

  /** Whether it may skip probes that only small, hand-made pages are likely to fall for. */
  get takesShortcuts(): boolean {
    return this.sharesResponses && siteMapOf(new URL(this.input.operation.url), this.unit).isLargeApplication;
  }

  get requestKey(): string {
    this.key ??= requestKeyOf(this.input.operation);
    return this.key;
  }

  get isRetest(): boolean {
    return this.unit.onlyChecks !== undefined;
  }

  /** The response to the original value, requested once. */
  baseline(): Promise<ProbeResponse> {
    const send = (): Promise<HttpResponse> =>
      sendTemplate(this.input.operation, this.unit, { follows: true });
    return this.once('baseline', () => this.read(this.shared('', send)));
  }

  /** A response that several checks of this input start from. */
  once(name: string, ask: () => Promise<ProbeResponse>): Promise<ProbeResponse> {
    const probed = this.kept.get(name) ?? ask();
    this.kept.set(name, probed);
    return probed;
  }

  /** Follows a redirect within the site. */
  send(value: Json): Promise<ProbeResponse> {
    return this.vary(value, true);
  }

  sendWithoutFollowing(value: Json): Promise<ProbeResponse> {
    return this.vary(value, false);
  }

  get(url: string): Promise<ProbeResponse> {
    return this.read(this.unit.http.get(new URL(url)));
  }

  /**
   * How often a small page holds the input's own word. A record that shows nothing but that word would otherwise be
   * taken for an echo.
   */
  timesShown({ text }: ProbeResponse): number {
    const { value } = this.input;
    const mayBeRecord = /^\p{L}[\p{L} ]{2,}$/u.test(value) && !isMadeUp(value) && !this.takesShortcuts;
    return mayBeRecord ? text.split(value).length - 1 : 0;
  }

  /** In a retest, a probe that was turned away may never have reached the flaw. */
  doubtRefusals(checks: readonly string[]): void {
    if (!this.isRetest || this.refusal === undefined) return;
    const reason = `A probe was refused with ${this.refusal}, perhaps by a firewall in front of the flaw`;
    this.unit.cover({ status: 'partial', reason, checks });
  }

  found({ summary, exhibits, ...rest }: Proof): Detection {
    const { operation: template, name } = this.input;
    return {
      ...rest,
      location: template.url,
      parameter: name,
      evidence: evidenceOf(summary, exhibits, this.unit.redactor),
    };
  }

  private async vary(value: Json, follows: boolean): Promise<ProbeResponse> {
    this.unit.redactor.spare(this.input.name, asText(value), this.input.value);
    const { operation: original, name, at } = this.input;
    const send = (): Promise<HttpResponse> =>
      this.batch?.send(value, follows) ??
      sendTemplate(withValue(this.input, value), this.unit, { original, follows, landing: this.landing });
    const isOpening = follows && !this.batch && value === markerOfRead(this.input);
    const probed = await this.read(isOpening ? this.shared(`${name} ${at}`, send) : send());
    if (this.sent.length >= MAX_KEPT[this.isRetest ? 'retest' : 'scan']) this.sent.pop();
    this.sent.push({ value: asText(value), response: probed.response });
    this.answeredAt = performance.now();
    if (this.isRejecting && this.landing === undefined && asText(value).includes("'")) {
      const { response: rejected } = await this.sendMarker();
      const isSilent = rejected.isLanding && addsNoMessage(probed.response, rejected, asText(value));
      this.landing = isSilent ? rejected : null;
    }
    return probed;
  }

  private shared(name: string, send: () => Promise<HttpResponse>): Promise<HttpResponse> {
    return this.sharesResponses
      ? SharedResponses.of(this.unit).response(this.requestKey + name, send)
      : send();
  }

  private async read(sent: Promise<HttpResponse>): Promise<ProbeResponse> {
    const response = await sent;
    if (FIREWALL_STATUSES.includes(response.status)) this.refusal = response.status;
    return probeResponseOf(response, this.unit);
  }
}

export function probeResponseOf(response: HttpResponse, { redactor }: Unit): ProbeResponse {
  const text = decodeBody({ ...response, body: response.body.subarray(0, SEARCHED_BYTES) });
  return { response, text: redactor.removeKnown(text) };
}

/** A response for evidence, with an excerpt around the given text if the body holds it. */
export function showing({ response, text }: ProbeResponse, telling?: string): EvidenceResponse {
  const at = telling === undefined ? -1 : text.indexOf(telling);
  if (telling === undefined || at < 0) return { response };
  return {
    response,
    excerpt: excerptOf(text, at - AROUND_EXCERPT, at + telling.length + AROUND_EXCERPT),
  };
}
