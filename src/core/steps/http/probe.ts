import type { Confidence, Severity } from '../../contracts/finding.js';
import type { CheckInfo, Detection } from '../../engine/check.js';
import type { CoverageNote, Unit } from '../../engine/step.js';
import { DENIED, NOT_SERVED, SIGN_IN_PATH } from '../../net/http/doors.js';
import type { HttpReply } from '../../net/http/reply.js';
import { redirectOf } from '../../net/http/reply.js';
import { decodeBody } from '../web-crawl/extract/index.js';
import { type Exhibit, evidenceOf, excerptOf } from './evidence.js';
import { type Input, withValue } from './inputs.js';
import { sendOperation } from './sender.js';

const SEARCHED_BYTES = 2 * 1024 * 1024;
const FIREWALL_STATUSES = [403, 406];
const AROUND_EXCERPT = 100;
/** How Laravel refuses an anti-forgery token. */
const TOKEN_EXPIRED = 419;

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
  private readonly kept = new Map<string, Promise<Answer>>();
  private hasGotIn = false;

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

  /** Why finding nothing says nothing, if the server turned away every request, the unchanged one too. */
  async barrier(): Promise<CoverageNote | undefined> {
    if (this.hasGotIn) return undefined;
    return barrierOf((await this.baseline()).reply);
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

  private vary(value: string, follows: boolean): Promise<Answer> {
    this.unit.redactor.spare(this.input.name, value, this.input.value);
    const sending = { original: this.input.operation, follows };
    return this.answerTo(sendOperation(withValue(this.input, value), this.unit, sending));
  }

  private async answerTo(sent: Promise<HttpReply>): Promise<Answer> {
    const reply = await sent;
    if (FIREWALL_STATUSES.includes(reply.status)) this.refusal = reply.status;
    this.hasGotIn ||= barrierOf(reply) === undefined;
    return answerOf(reply, this.unit);
  }
}

export function answerOf(reply: HttpReply, { redactor }: Unit): Answer {
  const text = decodeBody({ ...reply, body: reply.body.subarray(0, SEARCHED_BYTES) });
  return { reply, text: redactor.removeKnown(text) };
}

function barrierOf(reply: HttpReply): CoverageNote | undefined {
  const { status, request } = reply;
  if (NOT_SERVED.includes(status)) return { status: 'failed', reason: `The server answered ${status}` };
  const endsAt = redirectOf(reply) ?? reply.url;
  if (SIGN_IN_PATH.test(request.url.pathname)) return undefined;
  if (SIGN_IN_PATH.test(endsAt.pathname))
    return { status: 'skipped', reason: 'Shut out: it redirects to a sign-in page (see -H)' };
  return [...DENIED, TOKEN_EXPIRED].includes(status)
    ? { status: 'skipped', reason: `Shut out: the server answered ${status} (see -H)` }
    : undefined;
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
