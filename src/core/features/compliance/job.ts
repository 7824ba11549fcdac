import { jobActorOf } from '../../access/projects/job-actor.js';
import { getProjectById } from '../../access/projects/projects.js';
import type { JobHandler } from '../../platform/jobs/job.js';
import type { Database } from '../../platform/store/sql.js';
import { DAY_MS, dayOf } from '../../shared/catalogue/units.js';
import { COMPLIANCE } from '../../shared/contracts/api/compliance.js';
import {
  type Assessment,
  type ComplianceSettings,
  countedIn,
  type FrameworkId,
  percentOf,
} from '../../shared/contracts/compliance.js';
import type { Project } from '../../shared/contracts/project.js';
import { newId } from '../../shared/support/text.js';
import { assess } from './assess.js';
import { nameOfControl } from './frameworks/index.js';
import { notify } from './notices.js';
import { dueReminder, nextAssessment } from './schedule.js';
import { readComplianceSettings } from './settings.js';
import { keepSnapshot } from './snapshots.js';

type Level = 'critical' | 'warning';

interface Review {
  trx: Database;
  project: Project;
  settings: ComplianceSettings;
  assessment: Assessment;
  today: string;
}

/** Takes the scheduled snapshot and sends reminders and alerts. It runs when evidence changes, and daily as evidence expires. */
export const complianceJob: JobHandler = async ({ store: { db } }, projectId) => {
  const state = await db
    .selectFrom('compliance_settings')
    .selectAll()
    .where('project_id', '=', projectId)
    .executeTakeFirst();
  if (!state) return null;
  const tomorrow = `${dayOf(Date.now() + DAY_MS)}T00:00:00.000Z`;
  const user = await jobActorOf(db, state.saved_by, projectId, COMPLIANCE.getCompliance.tier);
  const save = (trx: Database) => trx.updateTable('compliance_settings').where('project_id', '=', projectId);
  if (typeof user === 'string') {
    await save(db)
      .set({ problem: `${user}. Save the configuration again to take it over.` })
      .execute();
    return tomorrow;
  }

  const project = await getProjectById(db, projectId);
  const assessment = await assess(db, project);
  await db.transaction().execute(async (trx) => {
    // The write comes first to lock the settings while they are read.
    await save(trx).set({ problem: null }).execute();
    const { settings } = await readComplianceSettings(trx, projectId);
    const review = { trx, project, settings, assessment, today: dayOf() };
    await remindOfRequirements(review);
    const next_assessment = await keepSchedule(review);
    const alerted = await alertOfScores(review, JSON.parse(state.alerted));
    await save(trx)
      .set({ settings: JSON.stringify({ ...settings, next_assessment }), alerted: JSON.stringify(alerted) })
      .execute();
  });
  return tomorrow;
};

/** Returns the day of the next assessment. */
async function keepSchedule({ trx, project, settings, assessment, today }: Review): Promise<string | null> {
  const day = settings.next_assessment;
  if (day === null) return null;
  const lead = dueReminder(settings.reminders, day, today);
  const isDue = day <= today;
  if (isDue) await keepSnapshot(trx, null, project.id, assessment);
  if (lead !== undefined && (!isDue || lead === 0)) {
    await notify(trx, project, settings, {
      key: `assessment ${day} ${lead}`,
      kind: 'reminder',
      title: isDue ? 'The compliance assessment was taken' : `The compliance assessment is due on ${day}`,
      text: `Overall score: ${percentOf(assessment.score)}.`,
      people: Object.values(settings.leads),
    });
  }
  return isDue ? nextAssessment(settings, day, today) : day;
}

async function remindOfRequirements({ trx, project, settings, assessment, today }: Review): Promise<void> {
  for (const requirement of countedIn(assessment.frameworks).flatMap(({ requirements }) => requirements)) {
    const { due_date, status, title, reason, assignee } = requirement;
    if (!due_date || status === 'compliant' || status === 'not-applicable') continue;
    const lead = dueReminder(settings.reminders, due_date, today);
    if (lead === undefined) continue;
    const name = nameOfControl(requirement);
    await notify(trx, project, settings, {
      key: `due ${name} ${due_date} ${lead}`,
      kind: 'reminder',
      title: `${name} ${due_date < today ? 'was' : 'is'} due on ${due_date}`,
      text: `${title}. ${reason}`,
      people: [assignee],
    });
  }
}

/** Alerts when a score falls below a threshold, and again only after it has recovered. Returns each score's level. */
async function alertOfScores(
  { trx, project, settings, assessment }: Review,
  before: Partial<Record<FrameworkId, Level>>,
): Promise<typeof before> {
  const levels: typeof before = {};
  for (const { id, name, score, assessed, total, unit } of countedIn(assessment.frameworks)) {
    if (score === null || score >= settings.warning_below) continue;
    const level = score < settings.critical_below ? 'critical' : 'warning';
    levels[id] = level;
    if (before[id] === level || before[id] === 'critical') continue;
    await notify(trx, project, settings, {
      key: newId(),
      kind: 'alert',
      severity: level === 'critical' ? 'critical' : 'medium',
      title: `${name} is below ${settings[`${level}_below`]}%`,
      text: `Its score is ${score}%, with ${assessed} of ${total} ${unit} assessed.`,
      people: [settings.leads[id]],
    });
  }
  return levels;
}
