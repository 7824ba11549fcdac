import type { HttpResponse } from '../../../platform/net/http-message.js';
import type { Confidence, Severity } from '../../../shared/contracts/finding.js';
import type { CheckInfo, Detection } from '../../engine/check.js';
import type { Unit } from '../../engine/step.js';
import { decodeBody } from '../extract/index.js';
import { type Exhibit, evidenceOf, excerptOf } from '../pages/evidence.js';
import { type InsertionPoint, withValue } from '../requests/insertion-points.js';
import { sendTemplate } from './sender.js';

const SEARCHED_BYTES = 2 * 1024 * 1024;
const FIREWALL_STATUSES = [403, 406];
const AROUND_EXCERPT = 100;
/** A retest looks at each of its probes again. A scan needs only the first few and the last. */
const MAX_KEPT = { retest: 60, scan: 4 };

/** An active check of one input. A retest is the same call. */
export interface InputCheck extends CheckInfo {
  /** Applications commonly mend this flaw by answering 403, so that is no sign of a firewall. */
  isMendedByRefusal?: boolean;
  /** It can show only on a record that exists, whatever the page repeats of its input. */
  needsRecord?: boolean;
  run(input: InsertionPoint, probe: Probe): Promise<Detection | undefined>;
}

export interface Answer {
  response: HttpResponse;
  /** The body, without the user's secrets. */
  text: string;
}

export interface Proof {
  summary: string;
  /** The probe first, then its control and its repeats. */
  exhibits: [Exhibit, ...Exhibit[]];
  severity?: Severity;
  confidence?: Confidence;
}

/** Sends one input's operation with other values, through the gate, and turns responses into evidence. */
export class Probe {
  private refusal: number | undefined;
  private readonly kept = new Map<string, Promise<Answer>>();
  readonly sent: { value: string; response: HttpResponse }[] = [];

  constructor(
    private readonly input: InsertionPoint,
    readonly unit: Unit,
  ) {}

  get isRetest(): boolean {
    return this.unit.onlyChecks !== undefined;
  }

  /** The answer to the input's own value, asked for once. */
  baseline(): Promise<Answer> {
    return this.once('baseline', () =>
      this.answerTo(sendTemplate(this.input.operation, this.unit, { follows: true })),
    );
  }

  /** An answer that several checks of this input start from. */
  once(name: string, ask: () => Promise<Answer>): Promise<Answer> {
    const answer = this.kept.get(name) ?? ask();
    this.kept.set(name, answer);
    return answer;
  }

  /** Follows a redirect within the site. */
  send(value: string): Promise<Answer> {
    return this.vary(value, true);
  }

  sendWithoutFollowing(value: string): Promise<Answer> {
    return this.vary(value, false);
  }

  get(url: string): Promise<Answer> {
    return this.answerTo(this.unit.http.get(new URL(url)));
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

  private async vary(value: string, follows: boolean): Promise<Answer> {
    this.unit.redactor.spare(this.input.name, value, this.input.value);
    const sending = { original: this.input.operation, follows };
    const answer = await this.answerTo(sendTemplate(withValue(this.input, value), this.unit, sending));
    if (this.sent.length >= MAX_KEPT[this.isRetest ? 'retest' : 'scan']) this.sent.pop();
    this.sent.push({ value, response: answer.response });
    return answer;
  }

  private async answerTo(sent: Promise<HttpResponse>): Promise<Answer> {
    const response = await sent;
    if (FIREWALL_STATUSES.includes(response.status)) this.refusal = response.status;
    return answerOf(response, this.unit);
  }
}

export function answerOf(response: HttpResponse, { redactor }: Unit): Answer {
  const text = decodeBody({ ...response, body: response.body.subarray(0, SEARCHED_BYTES) });
  return { response, text: redactor.removeKnown(text) };
}

/** An answer with the text around its telling part, or with none of its body if that is absent. */
export function showing({ response, text }: Answer, telling?: string): Exhibit {
  const at = telling === undefined ? -1 : text.indexOf(telling);
  if (telling === undefined || at < 0) return { response };
  return {
    response,
    excerpt: excerptOf(text, at - AROUND_EXCERPT, at + telling.length + AROUND_EXCERPT),
  };
}
