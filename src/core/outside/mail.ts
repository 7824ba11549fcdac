import { classifyAddress, isAddress } from '../net/address.js';
import { createResolve } from '../net/dns.js';
import { readSettings } from '../settings/settings.js';
import type { Database } from '../store/sql.js';
import { messageOf } from '../support/errors.js';
import { OutsideError } from './errors.js';
import { denyOutsideAddress } from './policy.js';
import { readOutsideSetting } from './settings.js';

const TIMEOUT_MS = 20_000;
const SUBMISSION_PORT = 587;
const IMPLICIT_TLS_PORT = 465;

export interface Mail {
  to: string;
  subject: string;
  text: string;
}

export async function canSendMail(db: Database): Promise<boolean> {
  const settings = [await readOutsideSetting(db, 'smtp_host'), await readOutsideSetting(db, 'mail_from')];
  return settings.every(({ value }) => value !== undefined);
}

/** Mail may hold a sign-in link, so it leaves this machine only over verified TLS. */
export async function sendMail(db: Database, mail: Mail): Promise<void> {
  const { value: host = '' } = await readOutsideSetting(db, 'smtp_host');
  const { value: port = SUBMISSION_PORT } = await readOutsideSetting(db, 'smtp_port');
  const { value: user } = await readOutsideSetting(db, 'smtp_user');
  const { value: pass } = await readOutsideSetting(db, 'smtp_password');
  const { value: from } = await readOutsideSetting(db, 'mail_from');
  const policy = { allowRestricted: (await readSettings(db)).allow_restricted, isOffline: false };
  const { createTransport } = await import('nodemailer');

  try {
    const [address = ''] = await createResolve(null)(host, AbortSignal.timeout(TIMEOUT_MS));
    const denial = denyOutsideAddress(address, policy, false);
    if (denial) throw new Error(denial);
    const isLocal = classifyAddress(address) === 'loopback';
    await createTransport({
      host: address,
      port,
      secure: port === IMPLICIT_TLS_PORT,
      requireTLS: !isLocal,
      ignoreTLS: isLocal,
      tls: { servername: isAddress(host) ? undefined : host },
      auth: user === undefined ? undefined : { user, pass },
      connectionTimeout: TIMEOUT_MS,
      socketTimeout: TIMEOUT_MS,
    }).sendMail({ ...mail, from, to: { name: '', address: mail.to } });
  } catch (error) {
    throw new OutsideError(`Mail through ${host}:${port} failed: ${messageOf(error)}`);
  }
}
