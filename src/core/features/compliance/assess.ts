import { type Database, now } from '../../platform/store/sql.js';
import { worstFirst } from '../../shared/catalogue/severities.js';
import { FLAW_TOPIC_IDS, nameOfTopic, type Topic } from '../../shared/catalogue/topics.js';
import {
  type Assessment,
  type ComplianceSettings,
  countedIn,
  FRAMEWORK_IDS,
  type Framework,
  type FrameworkId,
  type FrameworkStatus,
  type LinkedFinding,
  type Requirement,
} from '../../shared/contracts/compliance.js';
import type { Project } from '../../shared/contracts/project.js';
import { type Control, controlsOf, STANDARDS } from './frameworks/index.js';
import {
  bringUpToDate,
  type GapTally,
  talliesAgainst,
  tallyGaps,
  totalOf,
  worstExceptions,
  worstGaps,
} from './gaps.js';
import { judge } from './judge.js';
import { practiceEvidenceOf } from './practice-evidence.js';
import { type RequirementRecords, readRequirementRecords } from './records.js';
import { scanEvidenceOf, type TopicEvidence } from './scan-evidence.js';
import { readComplianceSettings } from './settings.js';
import { lastAssessments } from './snapshots.js';

const FINDINGS_LISTED = 10;
const SUPPORTS_PER_TOPIC = 3;
const EXCEPTIONS_LISTED = 500;

interface AssessmentInputs {
  settings: ComplianceSettings;
  tallies: GapTally[];
  worst: Map<Topic, LinkedFinding[]>;
  evidence: Map<Topic, TopicEvidence>;
  dossiers: RequirementRecords;
  today: string;
}

/** Assesses every framework from the project's current findings, scans and attestations. */
export async function assess(db: Database, project: Project): Promise<Assessment> {
  const at = now();
  const grounds = await inputsOf(db, project, at);
  const { settings, tallies } = grounds;
  const last = await lastAssessments(db, project.id);
  const requirementsOf = (id: FrameworkId): Requirement[] =>
    controlsOf(id).map((control) => requirementOf(control, grounds));

  const frameworks = FRAMEWORK_IDS.map((id): Framework => {
    const { name, description, category, unit, summarises = [] } = STANDARDS[id];
    const is_enabled = settings.frameworks.includes(id);
    const requirements = requirementsOf(id);
    return {
      ...{ id, name, description, category, unit, summarises: [...summarises], is_enabled },
      ...figuresOf([...requirements, ...summarises.flatMap(requirementsOf)], summarises.length > 0),
      last_assessment: last.get(id) ?? null,
      next_due: is_enabled ? settings.next_assessment : null,
      requirements,
    };
  });
  const exception_count = totalOf(tallies.filter(({ status }) => status === 'accepted'));
  const exceptions = exception_count > 0 ? await worstExceptions(db, project, EXCEPTIONS_LISTED) : [];
  return { project: project.name, at, score: meanOf(frameworks), frameworks, exceptions, exception_count };
}

export async function assessControl(db: Database, project: Project, control: Control): Promise<Requirement> {
  return requirementOf(control, await inputsOf(db, project, now()));
}

export function meanOf(frameworks: readonly Framework[]): number | null {
  const scores = countedIn(frameworks).flatMap(({ score }) => score ?? []);
  return scores.length === 0 ? null : Math.round(scores.reduce((sum, score) => sum + score) / scores.length);
}

async function inputsOf(db: Database, project: Project, at: string): Promise<AssessmentInputs> {
  await bringUpToDate(db, project);
  const { settings } = await readComplianceSettings(db, project.id);
  const tallies = await tallyGaps(db, project);
  const worst: AssessmentInputs['worst'] = new Map();
  for (const topic of [...FLAW_TOPIC_IDS, 'remediation'] as const) {
    if (talliesAgainst(tallies, [topic]).length > 0)
      worst.set(topic, await worstGaps(db, project, topic, FINDINGS_LISTED));
  }
  const evidence: AssessmentInputs['evidence'] = new Map(
    await scanEvidenceOf(db, project.id, settings.evidence_days),
  );
  for (const [topic, support] of await practiceEvidenceOf(db, project.id, settings))
    evidence.set(topic, { supports: [support], isWhole: false });
  const dossiers = await readRequirementRecords(db, project.id);
  return { settings, tallies, worst, evidence, dossiers, today: at.slice(0, 10) };
}

function requirementOf(control: Control, grounds: AssessmentInputs): Requirement {
  const { id, framework, group, title, topics } = control;
  const { attestation, assignee, priority, ...dossier } = grounds.dossiers(control);
  const gaps = talliesAgainst(grounds.tallies, topics);
  const ofTopics = topics.map((topic) => grounds.evidence.get(topic));
  const supports = ofTopics.flatMap((one) => one?.supports.slice(0, SUPPORTS_PER_TOPIC) ?? []);
  const isCovered = ofTopics.every((one) => one?.isWhole && one.supports.length > 0);
  const findings = distinct(
    topics.flatMap((topic) => grounds.worst.get(topic) ?? []),
    (finding) => finding.id,
  ).sort(worstFirst);

  return {
    ...{ id, framework, group, title, description: describe(control) },
    ...judge({
      control,
      gaps,
      attestation,
      hasSupport: supports.length > 0,
      isCovered,
      today: grounds.today,
    }),
    priority: priority ?? control.priority,
    assignee: assignee ?? grounds.settings.leads[framework] ?? null,
    attestation,
    ...dossier,
    evidence: distinct(supports, ({ text }) => text),
    finding_count: totalOf(gaps),
    findings: findings.slice(0, FINDINGS_LISTED),
  };
}

function describe({ topics, isShownByScans }: Control): string {
  if (topics.length === 0) return 'A scanner cannot show this. It needs documents or people.';
  const rest = isShownByScans ? 'A clean, complete scan meets it.' : 'Meeting it also takes an attestation.';
  return `Judged by ${topics.map(nameOfTopic).join(', ')}. ${rest}`;
}

function figuresOf(
  requirements: readonly Requirement[],
  isSummary: boolean,
): Pick<Framework, 'status' | 'score' | 'total' | 'assessed' | 'completed'> {
  const countOf = (wanted: Requirement['status']): number =>
    requirements.filter(({ status }) => status === wanted).length;
  const total = requirements.length - countOf('not-applicable');
  const [assessed, completed] = [total - countOf('not-assessed'), countOf('compliant')];
  if (assessed === 0) return { status: 'not-assessed', score: null, total, assessed, completed };

  // A summary has no requirements of its own to comply with.
  const best: FrameworkStatus = completed === total && !isSummary ? 'compliant' : 'partial';
  const status = countOf('non-compliant') > 0 ? 'non-compliant' : best;
  return { status, score: Math.round((100 * completed) / total), total, assessed, completed };
}

function distinct<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}
