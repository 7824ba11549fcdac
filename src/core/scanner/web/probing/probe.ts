import type { HttpReply } from '../../../platform/net/http/reply.js';
import type { Confidence, Severity } from '../../../shared/contracts/finding.js';
import type { CheckInfo, Detection } from '../../engine/check.js';
import type { Unit } from '../../engine/step.js';
import { decodeBody } from '../extract/index.js';
import { type Input, withValue } from '../requests/insertion-points.js';
import { type Exhibit, evidenceOf, excerptOf } from './evidence.js';
import { sendOperation } from './sender.js';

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
  run(input: Input, probe: Probe): Promise<Detection | undefined>;
}

export interface Answer {
  reply: HttpReply;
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

/** Sends one input's operation with other values, through the gate, and turns replies into evidence. */
export class Probe {
  private refusal: number | undefined;
  private readonly kept = new Map<string, Promise<Answer>>();
  readonly sent: { value: string; reply: HttpReply }[] = [];

  constructor(
    private readonly input: Input,
    readonly unit: Unit,
  ) {}

  get isRetest(): boolean {
    return this.unit.onlyChecks !== undefined;
  }

  /** The answer to the input's own value, asked for once. */
  baseline(): Promise<Answer> {
    return this.once('baseline', () =>
      this.answerTo(sendOperation(this.input.operation, this.unit, { follows: true })),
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
    const { operation, name } = this.input;
    return {
      ...rest,
      location: operation.url,
      parameter: name,
      evidence: evidenceOf(summary, exhibits, this.unit.redactor),
    };
  }

  private async vary(value: string, follows: boolean): Promise<Answer> {
    this.unit.redactor.spare(this.input.name, value, this.input.value);
    const sending = { original: this.input.operation, follows };
    const answer = await this.answerTo(sendOperation(withValue(this.input, value), this.unit, sending));
    if (this.sent.length >= MAX_KEPT[this.isRetest ? 'retest' : 'scan']) this.sent.pop();
    this.sent.push({ value, reply: answer.reply });
    return answer;
  }

  private async answerTo(sent: Promise<HttpReply>): Promise<Answer> {
    const reply = await sent;
    if (FIREWALL_STATUSES.includes(reply.status)) this.refusal = reply.status;
    return answerOf(reply, this.unit);
  }
}

export function answerOf(reply: HttpReply, { redactor }: Unit): Answer {
  const text = decodeBody({ ...reply, body: reply.body.subarray(0, SEARCHED_BYTES) });
  return { reply, text: redactor.removeKnown(text) };
}

/** An answer with the text around its telling part, or with none of its body if that is absent. */
export function showing({ reply, text }: Answer, telling?: string): Exhibit {
  const at = telling === undefined ? -1 : text.indexOf(telling);
  if (telling === undefined || at < 0) return { reply };
  return {
    reply,
    excerpt: excerptOf(text, at - AROUND_EXCERPT, at + telling.length + AROUND_EXCERPT),
  };
}
