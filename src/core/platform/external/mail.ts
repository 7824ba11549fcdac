import { NEVER_ABORTS } from '../../shared/support/abort.js';
import { ParapetError } from '../../shared/support/errors.js';
import { printable } from '../../shared/support/text.js';
import type { EMAIL_PROVIDERS, ExternalKey } from '../settings/external-keys.js';
import { readExternalSetting } from '../settings/external-settings.js';
import { readSettings } from '../settings/settings.js';
import type { Database } from '../store/sql.js';
import type { Store } from '../store/store.js';
import type { Mailer } from './mail/mailer.js';
import { mailgun } from './mail/mailgun.js';
import { sendgrid } from './mail/sendgrid.js';
import { smtp } from './mail/smtp.js';

const MAILERS: Record<(typeof EMAIL_PROVIDERS)[number], Mailer> = { smtp, sendgrid, mailgun };

export interface Mail {
  /** The site's name, shown beside the sender's address. */
  sender: string;
  to: string | readonly string[];
  subject: string;
  text: string;
  /** The same on every attempt, so that a mailbox can tell a repeat. */
  id?: string;
}

export async function canSendMail(db: Database): Promise<boolean> {
  return (await missingSettings(db)).length === 0;
}

/** Throws unless some recipient was accepted. Returns those who were not. */
export async function sendMail(
  { db, vault }: Pick<Store, 'db' | 'vault'>,
  mail: Mail,
  signal: AbortSignal = NEVER_ABORTS,
): Promise<string[]> {
  const missing = await missingSettings(db);
  if (missing.length > 0) {
    throw new ParapetError(`This server sends no mail until an admin sets ${missing.join(' and ')}.`);
  }
  const { value: from = '' } = await readExternalSetting(db, 'mail_from');
  const letter = {
    from: { name: printable(mail.sender), address: from },
    to: [mail.to].flat(),
    subject: printable(mail.subject),
    text: mail.text,
    messageId: mail.id && `<${mail.id}@${from.split('@').at(-1)}>`,
  };
  return (await mailerOf(db)).send(letter, {
    policy: { allowRestricted: (await readSettings(db)).allow_restricted, isOffline: false },
    signal,
    async setting(key) {
      const { value } = await readExternalSetting(db, key);
      return value === undefined ? undefined : vault.open(String(value));
    },
  });
}

async function mailerOf(db: Database): Promise<Mailer> {
  return MAILERS[(await readExternalSetting(db, 'email_provider')).value ?? 'smtp'];
}

async function missingSettings(db: Database): Promise<ExternalKey[]> {
  const missing: ExternalKey[] = [];
  for (const key of [...(await mailerOf(db)).needs, 'mail_from'] as const) {
    if ((await readExternalSetting(db, key)).value === undefined) missing.push(key);
  }
  return missing;
}
