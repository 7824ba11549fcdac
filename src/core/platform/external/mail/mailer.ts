import type { ExternalKey } from '../../settings/external-keys.js';
import { ExternalClient, type ExternalRequest, type ExternalService } from '../client.js';
import { ExternalError, MailRefusal } from '../errors.js';
import type { ExternalPolicy } from '../policy.js';

export interface MailMessage {
  from: string;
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
  service: ExternalService,
  request: Omit<ExternalRequest, 'signal'>,
  { policy, signal }: MailContext,
): Promise<string[]> {
  try {
    await new ExternalClient({ ...service, attempts: 1 }, policy).send({
      ...request,
      method: 'POST',
      signal,
    });
    return [];
  } catch (error) {
    const isAboutTheMail = error instanceof ExternalError && [400, 413].includes(error.status ?? 0);
    throw isAboutTheMail ? new MailRefusal(error.message, false) : error;
  }
}
