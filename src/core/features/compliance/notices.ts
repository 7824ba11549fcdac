import { type Page, type Paging, pageOf } from '../../platform/store/paging.js';
import { type Database, keyOf, now, storable } from '../../platform/store/sql.js';
import { emailSchema } from '../../shared/contracts/account.js';
import type { ComplianceNotice, ComplianceSettings } from '../../shared/contracts/compliance.js';
import type { Severity } from '../../shared/contracts/finding.js';
import type { Project } from '../../shared/contracts/project.js';
import { announce, queueToChannel } from '../outbox/announce.js';
import { siteUrlOf } from '../outbox/events.js';
import { queueMail } from '../outbox/queue-mail.js';

const PATH = '/dashboard?tab=compliance';

interface Notice {
  /** A notice with the same key is sent only once. */
  key: string;
  kind: 'alert' | 'reminder' | 'assignment';
  severity?: Severity;
  title: string;
  text: string;
  /** Other people concerned. Those given as e-mail addresses get a mail. */
  people?: readonly (string | null | undefined)[];
}

/** Sends a notice through the channels that the project has chosen. */
export async function notify(
  trx: Database,
  project: Project,
  settings: ComplianceSettings,
  { key, kind, severity = 'medium', title, text, people = [] }: Notice,
): Promise<void> {
  const { method, recipients, slack_channel, announces } = settings;
  const isNew = await trx
    .insertInto('compliance_notices')
    .values({
      project_id: project.id,
      id: keyOf(key),
      at: now(),
      severity,
      title: storable(title),
      text: storable(text),
      is_shown: method.includes('dashboard') ? 1 : 0,
    })
    .onConflict((conflict) => conflict.doNothing())
    .returning('id')
    .executeTakeFirst();
  if (!isNew) return;

  if (method.includes('email')) {
    const site = await siteUrlOf(trx);
    const named = people.flatMap((person) => emailSchema.safeParse(person).data ?? []);
    for (const to of new Set(kind === 'assignment' ? named : [...recipients, ...named])) {
      const body = [text, `Project: ${project.name}`, site && site + PATH].filter(Boolean).join('\n\n');
      await queueMail(trx, {
        key: `${project.id} ${key}`,
        to,
        subject: title,
        text: body,
        projectId: project.id,
      });
    }
  }
  const type = kind === 'alert' ? 'compliance.alert' : 'compliance.reminder';
  const announcement = { projectId: project.id, type, key, severity, title, text, path: PATH } as const;
  if (announces) await announce(trx, announcement);
  if (method === 'slack' && !(await queueToChannel(trx, slack_channel ?? '', announcement))) {
    // The notice's channel was deleted, and the notice must not be lost.
    await trx
      .updateTable('compliance_notices')
      .set({ is_shown: 1 })
      .where((eb) => eb.and({ project_id: project.id, id: keyOf(key) }))
      .execute();
  }
}

export function listNotices(
  db: Database,
  projectId: string,
  paging: Paging,
): Promise<Page<ComplianceNotice>> {
  const shown = db
    .selectFrom('compliance_notices')
    .where((eb) => eb.and({ project_id: projectId, is_shown: 1 }));
  return pageOf(
    shown.select(['id', 'at', 'severity', 'title', 'text']).orderBy('at', 'desc').orderBy('id'),
    paging,
  );
}

export async function dismissNotices(db: Database, projectId: string, id: string | undefined): Promise<void> {
  const all = db.updateTable('compliance_notices').set({ is_shown: 0 }).where('project_id', '=', projectId);
  await (id === undefined ? all : all.where('id', '=', storable(id))).execute();
}
