import { type Page, type Paging, pageOf } from '../../platform/store/paging.js';
import { type Database, now, storable } from '../../platform/store/sql.js';
import type { AuditEntry } from '../../shared/contracts/account.js';
import { Redactor } from '../../shared/redaction/redact.js';
import { nextId, truncate } from '../../shared/support/text.js';
import type { Actor } from './actor.js';

const MAX_TEXT_LENGTH = 1000;
const redactor = new Redactor();

export type AuditAction =
  | `session.${'sign_in' | 'sign_in_failed' | 'sign_out' | 'revoke' | 'token_reused'}`
  | `user.${'create' | 'delete' | 'role' | 'tier' | 'email' | 'password' | 'two_factor' | 'link'}`
  | `token.${'create' | 'revoke' | 'limits'}`
  | `setting.${'change' | 'reset' | 'test_mail'}`
  | `page.${'change' | 'reset'}`
  | `backup.${'create' | 'restore'}`
  | 'scan.expire'
  | `team.${'create' | 'change' | 'delete' | 'owner' | 'invite' | 'revoke' | 'join' | 'role' | 'remove' | 'leave'}`
  | `sso.${'change' | 'remove' | 'link' | 'unlink'}`
  | `feed.${'update' | 'import' | 'schedule' | 'refresh'}`
  | `finding.${'triage' | 'ticket'}`
  | `asset.${'create' | 'change' | 'delete' | 'import'}`
  | `${'schedule' | 'profile'}.${'create' | 'change' | 'delete'}`
  | `monitor.${'start' | 'stop'}`
  | `connector.${'deploy' | 'enrol' | 'revoke'}`
  | `warning.${'reopen' | 'acknowledge' | 'resolve'}`
  | `${'siem' | 'channel' | 'tracker'}.${'create' | 'change' | 'delete'}`
  | `compliance.${'attest' | 'change' | 'settings' | 'snapshot' | 'export'}`
  | `project.${'create' | 'change' | 'members' | 'report' | 'export' | 'purge'}`
  | `scan.${'start' | 'test_sign_in' | 'retest' | 'resume' | 'add_steps' | 'allow_writes' | 'cancel' | 'import' | 'delete' | 'restore'}`;

/** Pass the transaction of the audited change, so that both are committed or neither is. */
export async function audit(
  db: Database,
  { name, source }: Pick<Actor, 'name' | 'source'>,
  action: AuditAction,
  subject: string,
  detail = '',
): Promise<void> {
  const clipped = (text: string): string => storable(truncate(redactor.text(text), MAX_TEXT_LENGTH));
  await db
    .insertInto('audit_log')
    .values({
      id: nextId(),
      at: now(),
      actor: clipped(name),
      action,
      subject: clipped(subject),
      detail: clipped(detail),
      source,
    })
    .execute();
}

export function listAudit(
  db: Database,
  { actor, action, ...paging }: Paging & { actor?: string; action?: string },
): Promise<Page<AuditEntry>> {
  let query = db.selectFrom('audit_log').selectAll().orderBy('at', 'desc').orderBy('id', 'desc');
  if (actor) query = query.where((eb) => eb(eb.fn('lower', ['actor']), '=', storable(actor.toLowerCase())));
  if (action) {
    const wanted = storable(action);
    query = query.where((eb) => eb.or([eb('action', '=', wanted), eb('action', 'like', `${wanted}.%`)]));
  }
  return pageOf(query, paging);
}
