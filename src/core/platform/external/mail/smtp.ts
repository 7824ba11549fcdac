import * as z from 'zod';
import { Redactor } from '../../../shared/redaction/redact.js';
import { messageOf } from '../../../shared/support/errors.js';
import { classifyAddress, isAddress } from '../../net/address.js';
import { createResolve } from '../../net/dns.js';
import { quote } from '../describe-failure.js';
import { ExternalError, MailRefusal } from '../errors.js';
import { denyConnection } from '../policy.js';
import type { Mailer } from './mailer.js';

const TIMEOUT_MS = 20_000;
export const SUBMISSION_PORT = 587;
const IMPLICIT_TLS_PORT = 465;

const refusalSchema = z.object({ command: z.enum(['RCPT TO', 'DATA']), responseCode: z.number() });

/** Mail may hold a sign-in link, so it leaves this machine only over verified TLS. */
export const smtp: Mailer = {
  needs: ['smtp_host'],

  async send({ to, ...mail }, { setting, policy }) {
    const host = (await setting('smtp_host')) ?? '';
    const port = Number((await setting('smtp_port')) ?? SUBMISSION_PORT);
    const [user, pass] = [await setting('smtp_user'), await setting('smtp_password')];
    const { createTransport } = await import('nodemailer');

    try {
      const [address = ''] = await createResolve(null)(host, AbortSignal.timeout(TIMEOUT_MS));
      const denial = denyConnection({ host, port }, address, policy, false);
      if (denial) throw new Error(denial);
      const isLocal = classifyAddress(address) === 'loopback';
      const { rejected } = await createTransport({
        host: address,
        port,
        secure: port === IMPLICIT_TLS_PORT,
        requireTLS: !isLocal,
        // A relay on this machine may insist on TLS, and seldom has a certificate for "localhost".
        opportunisticTLS: isLocal,
        tls: { servername: isAddress(host) ? undefined : host, rejectUnauthorized: !isLocal },
        auth: user === undefined ? undefined : { user, pass },
        connectionTimeout: TIMEOUT_MS,
        socketTimeout: TIMEOUT_MS,
      }).sendMail({ ...mail, to: to.map((recipient) => ({ name: '', address: recipient })) });
      return rejected.map(String);
    } catch (error) {
      const words = quote(messageOf(error), new Redactor(pass ? [pass] : []));
      const message = `Mail through ${host}:${port} failed: ${words}`;
      const refusal = refusalSchema.safeParse(error).data;
      throw refusal ? new MailRefusal(message, refusal.responseCode < 500) : new ExternalError(message);
    }
  },
};
