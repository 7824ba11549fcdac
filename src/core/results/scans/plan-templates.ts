import type { Database } from '../../platform/store/sql.js';
import { type Plan, runsStep, skipsCheck } from '../../scanner/engine/plan.js';
import { Knowledge } from '../../scanner/intel/knowledge.js';
import { statusOf } from '../../scanner/intel/status.js';
import { feedRows } from '../../scanner/intel/stored.js';
import { userTemplatesOf } from '../../scanner/templates/catalogue.js';
import { templateIndexOf } from '../../scanner/templates/feed/stored-templates.js';
import { COMMUNITY_TEMPLATES } from '../../scanner/templates/feed-names.js';
import { checksOf } from '../../scanner/templates/run/report.js';
import { plural } from '../../shared/support/text.js';

/** Decides whether the feed's templates run, and says how old they are. It reads none of them. */
export async function planTemplates(db: Database, plan: Plan, wantsAll: boolean): Promise<void> {
  const { state, entries, updated_at, age_days } = statusOf(
    'templates',
    (await feedRows(db)).get('templates'),
  );
  const hasSteps = runsStep(plan, 'vuln_scan') || plan.steps.includes('ssl_analysis');
  if (updated_at === null || !hasSteps) {
    const cause = hasSteps
      ? 'no templates are installed. "parapet feeds update" fetches them'
      : 'vuln_scan was not chosen';
    if (wantsAll) plan.notices.push(`--all-templates has no effect, since ${cause}.`);
    return;
  }
  if (skipsCheck(plan, COMMUNITY_TEMPLATES)) return;
  plan.communityTemplates = wantsAll ? 'all' : 'fitting';
  const age = `${updated_at.slice(0, 10)} (${plural(age_days ?? 0, 'day')} old)`;
  const advice = state === 'stale' ? ' "parapet feeds update" fetches newer ones.' : '';
  plan.notices.push(`Using ${plural(entries, 'community template')} of ${age}.${advice}`);
}

/** The checks of the feed's templates and the user's, for `--skip-check`. */
export async function templateIdsOf(db: Database, plan?: Plan): Promise<string[]> {
  const { templates } = await templateIndexOf({ knowledge: new Knowledge(db) });
  return [
    ...(plan ? checksOf(userTemplatesOf(plan).signatures) : []),
    ...templates.flatMap(({ id, cves = [] }) => [id, ...cves]),
  ];
}
