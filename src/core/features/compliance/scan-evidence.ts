import * as z from 'zod';
import { type Database, fromNow, inChunks } from '../../platform/store/sql.js';
import { loadChecks } from '../../results/findings/load-checks.js';
import { STEP_CATALOGUE, type StepId } from '../../shared/catalogue/steps.js';
import { FLAW_TOPIC_IDS, type FlawTopic } from '../../shared/catalogue/topics.js';
import { DAY_MS } from '../../shared/catalogue/units.js';
import type { Support } from '../../shared/contracts/compliance.js';
import { groupBy } from '../../shared/support/group.js';
import { listSome, truncate } from '../../shared/support/text.js';

const textsSchema = z.array(z.string());

export interface TopicEvidence {
  /** Newest first. */
  supports: Support[];
  /** Every recently scanned target was tested, with nothing skipped. */
  isWhole: boolean;
}

/** One step of one scan. */
interface StepRun {
  scanId: string;
  step: StepId;
  status: string;
  targets: string;
  at: string;
}

/** Whether each check of a run completed somewhere, and whether it was left out somewhere. */
type Outcomes = Map<string, { completed: Set<string>; missed: Set<string> }>;

export function supportOf(text: string, at: string, days: number, scanId: string | null = null): Support {
  return { text, scan_id: scanId, at, expires_at: new Date(Date.parse(at) + days * DAY_MS).toISOString() };
}

/** For each topic, the latest complete test of each set of targets, as long as that is recent. */
export async function scanEvidenceOf(
  db: Database,
  projectId: string,
  days: number,
): Promise<Map<FlawTopic, TopicEvidence>> {
  const tests = [...(await loadChecks()).values()].filter(({ testsTopic }) => testsTopic);
  const steps = tests.map(({ step }) => step);
  const series = [
    ...groupBy(await recentRuns(db, projectId, days, steps), (run) => run.step + run.targets).values(),
  ];
  const latest = series.map((runs) => ({
    step: runs[0]?.step,
    run: runs.find(({ status }) => status === 'completed'),
  }));
  const outcomes = await outcomesOf(
    db,
    latest.flatMap(({ run }) => run ?? []),
  );

  const evidenceOf = (topic: FlawTopic): TopicEvidence => {
    const supports: Support[] = [];
    let isWhole = true;
    for (const { step, id: check } of tests.filter(({ testsTopic }) => testsTopic === topic)) {
      for (const { run } of latest.filter((one) => one.step === step)) {
        const outcome = run && outcomes.get(run.scanId + step);
        const wasTested = run !== undefined && outcome?.completed.has(check) === true;
        if (wasTested) supports.push(supportOf(describe(run), run.at, days, run.scanId));
        if (!wasTested || outcome?.missed.has(check)) isWhole = false;
      }
    }
    return { supports: supports.sort((a, b) => b.at.localeCompare(a.at)), isWhole };
  };
  return new Map(FLAW_TOPIC_IDS.map((topic) => [topic, evidenceOf(topic)]));
}

function describe({ step, targets }: StepRun): string {
  const shown = truncate(listSome(textsSchema.parse(JSON.parse(targets)), 2), 200);
  return `${STEP_CATALOGUE[step].name} of ${shown} ran to the end`;
}

/** Newest first. A scan that was resumed or added to is as old as its start, since most of its work may be. */
function recentRuns(db: Database, projectId: string, days: number, steps: StepId[]): Promise<StepRun[]> {
  return recentScans(db, projectId, days)
    .innerJoin('scan_steps', 'scan_steps.scan_id', 'scans.id')
    .innerJoin('scan_plans', 'scan_plans.scan_id', 'scans.id')
    .select(['scans.id as scanId', 'step', 'scan_steps.status', 'targets', 'created_at as at'])
    .where('step', 'in', [...new Set(steps)])
    .orderBy('created_at', 'desc')
    .execute();
}

/** Parapet's own scans that are over, and count for the project. */
export function recentScans(db: Database, projectId: string, days: number) {
  return db
    .selectFrom('scans')
    .where('project_id', '=', projectId)
    .where('kind', '=', 'scan')
    .where('in_inventory', '=', 1)
    .where('deleted_at', 'is', null)
    .where('finished_at', 'is not', null)
    .where('created_at', '>', fromNow(-days * DAY_MS));
}

async function outcomesOf(db: Database, runs: readonly StepRun[]): Promise<Outcomes> {
  const outcomes: Outcomes = new Map();
  await inChunks([...new Set(runs.map(({ scanId }) => scanId))], async (ids) => {
    const rows = await db
      .selectFrom('coverage')
      .select(['scan_id', 'step', 'status', 'checks'])
      .distinct()
      .where('scan_id', 'in', ids)
      .execute();
    for (const { scan_id, step, status, checks } of rows) {
      const outcome = outcomes.get(scan_id + step) ?? { completed: new Set(), missed: new Set() };
      outcomes.set(scan_id + step, outcome);
      for (const check of textsSchema.parse(JSON.parse(checks)))
        outcome[status === 'completed' ? 'completed' : 'missed'].add(check);
    }
  });
  return outcomes;
}
