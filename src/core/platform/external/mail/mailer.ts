import { OutsideClient, type OutsideRequest, type OutsideService } from '../client.js';
import { MailRefusal, OutsideError } from '../errors.js';
import type { OutsidePolicy } from '../policy.js';
import type { OutsideKey } from '../setting-keys.js';

export interface Letter {
  from: string;
  to: string[];
  subject: string;
  text: string;
  messageId: string | undefined;
}

export interface MailContext {
  /** A secret comes opened. */
  setting(key: OutsideKey): Promise<string | undefined>;
  policy: OutsidePolicy;
  signal: AbortSignal;
}

/** One way to send mail. */
export interface Mailer {
  needs: readonly OutsideKey[];
  /** Gives the recipients who were refused, where others were not. */
  send(letter: Letter, context: MailContext): Promise<string[]>;
}

/** For a service that takes mail over HTTP, and all of its recipients or none. */
export async function postLetter(
  service: OutsideService,
  request: Omit<OutsideRequest, 'signal'>,
  { policy, signal }: MailContext,
): Promise<string[]> {
  try {
    await new OutsideClient({ ...service, attempts: 1 }, policy).send({ ...request, method: 'POST', signal });
    return [];
  } catch (error) {
    const isAboutTheMail = error instanceof OutsideError && [400, 413].includes(error.status ?? 0);
    throw isAboutTheMail ? new MailRefusal(error.message, false) : error;
  }
}
