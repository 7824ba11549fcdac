import type { Actor } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import { canSendMail } from '../../platform/external/mail.js';
import type { DestinationRow } from '../../platform/store/outbox-tables.js';
import type { Database } from '../../platform/store/sql.js';
import { dayOf } from '../../shared/catalogue/units.js';
import type { ResponseOf } from '../../shared/contracts/api/index.js';
import {
  type ComplianceSettings,
  complianceSettingsSchema,
  FRAMEWORK_IDS,
} from '../../shared/contracts/compliance.js';
import type { Project } from '../../shared/contracts/project.js';
import { ParapetError } from '../../shared/support/errors.js';
import { withoutUndefined } from '../../shared/support/objects.js';
import { listDestinations } from '../integrations/describe.js';
import { reassessSoon } from './reassess.js';
import { nextAssessment } from './schedule.js';

const DEFAULTS: ComplianceSettings = {
  frameworks: [...FRAMEWORK_IDS],
  frequency: 'none',
  custom_days: 30,
  next_assessment: null,
  reminders: [30, 7, 0],
  evidence_days: 90,
  leads: {},
  critical_below: 70,
  warning_below: 85,
  method: 'email-dashboard',
  recipients: [],
  slack_channel: null,
  announces: true,
  counts_siem: true,
};

export async function readComplianceSettings(
  db: Database,
  projectId: string,
): Promise<Omit<ResponseOf<'getComplianceSettings'>, 'can_send_mail'>> {
  const row = await db
    .selectFrom('compliance_settings')
    .select(['settings', 'problem'])
    .where('project_id', '=', projectId)
    .executeTakeFirst();
  const settings = complianceSettingsSchema.parse({ ...DEFAULTS, ...JSON.parse(row?.settings ?? '{}') });
  return { settings, is_active: row !== undefined, problem: row?.problem ?? null };
}

/** Starts the project's alerts and reminders in this user's name, unless they are already active. */
export async function activate(trx: Database, projectId: string, actor: Actor): Promise<void> {
  await trx
    .insertInto('compliance_settings')
    .values({ project_id: projectId, settings: JSON.stringify(DEFAULTS), saved_by: actor.id, alerted: '{}' })
    // The no-op update locks the row.
    .onConflict((conflict) => conflict.column('project_id').doUpdateSet({ project_id: projectId }))
    .execute();
}

export function saveComplianceSettings(
  db: Database,
  actor: Actor,
  project: Project,
  changes: Partial<ComplianceSettings>,
): Promise<void> {
  return db.transaction().execute(async (trx) => {
    await activate(trx, project.id, actor);
    const { settings: before } = await readComplianceSettings(trx, project.id);

    const settings: ComplianceSettings = { ...before, ...withoutUndefined(changes) };
    await assertSensible(trx, project, settings, before);

    const hasNewPeriod =
      settings.frequency !== before.frequency || settings.custom_days !== before.custom_days;
    const keepsOldDate = settings.next_assessment === before.next_assessment;
    if (settings.frequency === 'none' || !settings.next_assessment || (hasNewPeriod && keepsOldDate))
      settings.next_assessment = nextAssessment(settings, dayOf(), dayOf());
    await trx
      .updateTable('compliance_settings')
      .set({ settings: JSON.stringify(settings), saved_by: actor.id, problem: null })
      .where('project_id', '=', project.id)
      .execute();
    await audit(trx, actor, 'compliance.settings', project.name, JSON.stringify(changes));
    await reassessSoon(trx, project.id);
  });
}

async function assertSensible(
  trx: Database,
  project: Project,
  settings: ComplianceSettings,
  before: ComplianceSettings,
): Promise<void> {
  const { critical_below, warning_below, next_assessment, method, slack_channel, recipients } = settings;
  if (critical_below > warning_below)
    throw new ParapetError('The critical threshold cannot lie above the warning threshold.');
  if (next_assessment && next_assessment !== before.next_assessment && next_assessment < dayOf())
    throw new ParapetError(
      `The next assessment, on ${next_assessment}, is in the past. Give today or a later day.`,
    );
  if (method === 'email' && !(recipients.length > 0 && (await canSendMail(trx))))
    throw new ParapetError('E-mail alone needs a recipient, and a server that sends mail.');
  const isSlack = ({ id, provider }: DestinationRow): boolean => id === slack_channel && provider === 'slack';
  if (method === 'slack' && !(await listDestinations(trx, project.id, 'channel')).some(isSlack))
    throw new ParapetError(
      "Choose one of the project's Slack channels. They are added under Advanced Settings.",
    );
}
