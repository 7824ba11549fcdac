import type { Confidence, Severity } from '../../contracts/finding.js';
import type { CheckInfo, Detection } from '../../engine/check.js';
import type { Unit } from '../../engine/step.js';
import type { HttpReply } from '../../net/http/reply.js';
import { decodeBody } from '../web-crawl/extract/index.js';
import { type Exhibit, evidenceOf } from './evidence.js';
import { type Input, withValue } from './inputs.js';
import { landingOf, sendOperation } from './sender.js';

const SEARCHED_BYTES = 2 * 1024 * 1024;
const FIREWALL_STATUSES = [403, 406];
const AROUND_EXCERPT = 100;

/** An active check of one input. A retest is the same call. */
export interface InputCheck extends CheckInfo {
  /** Applications commonly mend this flaw by answering 403, so that is no sign of a firewall. */
  isMendedByRefusal?: boolean;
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
  private unchanged: Promise<Answer> | undefined;

  constructor(
    private readonly input: Input,
    readonly unit: Unit,
  ) {}

  /** The answer to the input's own value, asked for once. */
  baseline(): Promise<Answer> {
    this.unchanged ??= this.answerTo(sendOperation(this.input.operation, this.unit), true);
    return this.unchanged;
  }

  /** Follows a redirect within the site. */
  send(value: string): Promise<Answer> {
    return this.answerTo(sendOperation(withValue(this.input, value), this.unit), true);
  }

  sendWithoutFollowing(value: string): Promise<Answer> {
    return this.answerTo(sendOperation(withValue(this.input, value), this.unit), false);
  }

  async get(url: string): Promise<Answer> {
    return this.answerTo(this.unit.http.get(new URL(url)), false);
  }

  /** In a retest, a probe that was turned away may never have reached the flaw. */
  doubtRefusals(checks: readonly string[]): void {
    if (!this.unit.onlyChecks || this.refusal === undefined) return;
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

  private async answerTo(sent: Promise<HttpReply>, follows: boolean): Promise<Answer> {
    const reply = follows ? await landingOf(await sent, this.unit) : await sent;
    if (FIREWALL_STATUSES.includes(reply.status)) this.refusal = reply.status;
    const text = decodeBody({ ...reply, body: reply.body.subarray(0, SEARCHED_BYTES) });
    return { reply, text: this.unit.redactor.removeKnown(text) };
  }
}

/** An answer with the text around its telling part, or with none of its body if that is absent. */
export function showing({ reply, text }: Answer, telling?: string): Exhibit {
  const at = telling === undefined ? -1 : text.indexOf(telling);
  if (telling === undefined || at < 0) return { reply };
  return {
    reply,
    excerpt: text.slice(Math.max(0, at - AROUND_EXCERPT), at + telling.length + AROUND_EXCERPT),
  };
}
