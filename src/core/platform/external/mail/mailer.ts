import { headerValue } from '../../net/http-message.js';
import type { ExternalKey } from '../../settings/external-keys.js';
import { ExternalClient, type ExternalRequest, type ExternalService } from '../client.js';
import { ExternalError, MailRefusal } from '../errors.js';
import type { ExternalResponse } from '../exchange.js';
import type { ExternalPolicy } from '../policy.js';

export interface MailMessage {
  from: { name: string; address: string };
  to: string[];
  subject: string;
  text: string;
  messageId: string | undefined;
}

export interface MailContext {
  /** Secrets are returned decrypted. */
  setting(key: ExternalKey): Promise<string | undefined>;
  policy: ExternalPolicy;
  signal: AbortSignal;
}

/** One way to send mail. */
export interface Mailer {
  needs: readonly ExternalKey[];
  /** Returns the recipients who were refused, where others were not. */
  send(mail: MailMessage, context: MailContext): Promise<string[]>;
}

/** For a service that takes mail over HTTP, and accepts all recipients or none. */
export async function postMail(
  service: ExternalService & { isReceipt(response: ExternalResponse): boolean },
  request: Omit<ExternalRequest, 'signal'>,
  { policy, signal }: MailContext,
): Promise<string[]> {
  try {
    const response = await new ExternalClient({ ...service, attempts: 1, pauseAfter }, policy).send({
      ...request,
      method: 'POST',
      signal,
    });
    if (service.isReceipt(response)) return [];
    throw new ExternalError(`The response is not one that ${service.name} gives. Check its base URL.`);
  } catch (error) {
    const isAboutTheMail = error instanceof ExternalError && [400, 413].includes(error.status ?? 0);
    throw isAboutTheMail ? new MailRefusal(error.message, false) : error;
  }
}

/** With a 429 comes the time at which the limit ends, in seconds or milliseconds since 1970. */
function pauseAfter(response: ExternalResponse): number | undefined {
  const reset = Number(headerValue(response, 'x-ratelimit-reset'));
  if (response.status !== 429 || !(reset > 0)) return undefined;
  return Math.max(0, (reset < 1e11 ? reset * 1000 : reset) - Date.now());
}
