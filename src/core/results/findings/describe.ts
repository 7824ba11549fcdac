import { compile } from 'zod';
import type { FindingRow } from '../../platform/store/schema.js';
import { type Database, inChunks } from '../../platform/store/sql.js';
import { mayBePatched, showsExploit, threatRankOf } from '../../scanner/intel/exploitation.js';
import { type Threats, threatsOf } from '../../scanner/intel/threats.js';
import { worstFirst } from '../../shared/catalogue/severities.js';
import {
  type Attachment,
  type Finding,
  type FindingChange,
  OPEN_STATUSES,
  type ReportedFlaw,
  reportedFlawSchema,
  SEVERITIES,
} from '../../shared/contracts/finding.js';
import { type DueDays, dueDaysSchema } from '../../shared/contracts/project.js';
import { groupBy } from '../../shared/support/group.js';
import { pluck } from '../../shared/support/objects.js';
import { compareNaturally } from '../../shared/support/text.js';
import { type AssetOfFinding, assetsOfFindings } from './assets.js';
import { dueDayOf } from './dates.js';
import { counts, SOURCE } from './inventory.js';
import { strengthen } from './strengthen.js';

const MAX_REMEMBERED = 20_000;
/** From this many findings, compiling their schema saves more than it costs. */
const WORTH_COMPILING = 1000;

/** A finding, by the sighting to show for it. */
export interface Shown {
  sightingId: string;
  /** By default, the sighting's own. */
  change?: FindingChange;
  reason?: string;
}

const SHOWN_COLUMNS = [
  ...([
    'findings.id',
    'project_id',
    'host',
    'asset',
    'location',
    'chosen_rank',
    'severity_reason',
    'status',
  ] as const),
  ...(['verified', 'status_reason', 'accepted_until', 'assignee', 'first_seen_at', 'opened_at'] as const),
];

type Row = Pick<FindingRow, 'id' | Exclude<(typeof SHOWN_COLUMNS)[number], 'findings.id'>> & {
  sighting_id: string;
  flaw: string;
  change: FindingChange;
  source: string;
  seen_at: string;
};

/** Joins sightings with today's triage, in the order given. */
export async function describeFindings(db: Database, shown: readonly Shown[]): Promise<Finding[]> {
  const findings: Finding[] = [];
  const share = sharer();
  const flawSchema = shown.length < WORTH_COMPILING ? reportedFlawSchema : compile(reportedFlawSchema);
  await inChunks(shown, async (chunk) => {
    const sightingIds = chunk.map(({ sightingId }) => sightingId);
    const rows = await db
      .selectFrom('sightings')
      .innerJoin('findings', 'findings.id', 'sightings.finding_id')
      .select(SHOWN_COLUMNS)
      .select(['sightings.id as sighting_id', 'flaw', 'change', 'source', 'seen_at'])
      .where('sightings.id', 'in', sightingIds)
      .execute();
    if (rows.length === 0) return;

    const read = rows.map((row) => ({ row, flaw: flawSchema.parse(JSON.parse(row.flaw)) }));
    await strengthen(db, read);
    const threats = await threatsOf(
      db,
      read.flatMap(({ flaw }) => flaw.cve),
    );
    const around = { ...(await relatedRowsOf(db, rows)), threats };
    const bySighting = new Map(read.map((one) => [one.row.sighting_id, one]));
    for (const { sightingId, change, reason } of chunk) {
      const { row, flaw } = bySighting.get(sightingId) ?? {};
      if (!row || !flaw) continue;
      findings.push(share(findingOf({ ...row, change: change ?? row.change }, flaw, reason, around)));
    }
  });
  return findings;
}

export function mostUrgentFirst(a: Finding, b: Finding): number {
  return (
    Number(a.change === 'resolved') - Number(b.change === 'resolved') ||
    worstFirst(a, b) ||
    threatRankOf(a.threat) - threatRankOf(b.threat) ||
    Number(mayBePatched(a)) - Number(mayBePatched(b)) ||
    compareNaturally(a.location, b.location) ||
    compareNaturally(`${a.check} ${a.parameter}`, `${b.check} ${b.parameter}`) ||
    (a.fingerprint < b.fingerprint ? -1 : 1)
  );
}

interface RelatedRows {
  places: Map<string, { place: string }[]>;
  sources: Map<string, { source: string }[]>;
  attachments: Map<string, (Attachment & { finding_id: string })[]>;
  dueDays: Map<string, DueDays>;
  threats: Threats;
  assetOf(finding: Row): AssetOfFinding | undefined;
}

async function relatedRowsOf(db: Database, rows: readonly Row[]): Promise<Omit<RelatedRows, 'threats'>> {
  const ids = rows.map(({ id }) => id);
  const places = await db
    .selectFrom('sighting_places')
    .select(['sighting_id', 'place'])
    .where('sighting_id', 'in', pluck(rows, 'sighting_id'))
    .execute();
  const sources = await db
    .selectFrom('sightings')
    .leftJoin('sighting_sources as tools', 'tools.sighting_id', 'sightings.id')
    .select(['finding_id', SOURCE.as('source')])
    .distinct()
    .where('finding_id', 'in', ids)
    .where(counts('sightings.scan_id'))
    .execute();
  const attachments = await db
    .selectFrom('attachments')
    .select(['finding_id', 'id', 'name', 'media_type', 'size', 'sha256'])
    .where('finding_id', 'in', ids)
    .orderBy('added_at')
    .orderBy('name')
    .execute();
  const projects = await db
    .selectFrom('projects')
    .select(['id', 'due_days'])
    .where('id', 'in', [...new Set(rows.map(({ project_id }) => project_id))])
    .execute();
  return {
    assetOf: await assetsOfFindings(db, rows),
    places: groupBy(places, ({ sighting_id }) => sighting_id),
    sources: groupBy(sources, ({ finding_id }) => finding_id),
    attachments: groupBy(attachments, ({ finding_id }) => finding_id),
    dueDays: new Map(projects.map(({ id, due_days }) => [id, dueDaysSchema.parse(JSON.parse(due_days))])),
  };
}

function findingOf(row: Row, flaw: ReportedFlaw, reason: string | undefined, around: RelatedRows): Finding {
  const chosen = row.chosen_rank === null ? undefined : SEVERITIES[row.chosen_rank];
  const severity = chosen ?? flaw.severity;
  const sources = [...(around.sources.get(row.id) ?? []), row];
  const dueDays = OPEN_STATUSES.includes(row.status) ? around.dueDays.get(row.project_id) : undefined;
  const threat = around.threats(flaw.cve);
  const criticality = around.assetOf(row)?.criticality;
  // Fields are listed one by one: V8 stores an object built by spreading as a dictionary, at three times the size.
  return {
    id: row.id,
    fingerprint: flaw.fingerprint,
    change: row.change,
    change_reason: reason ?? null,
    check: flaw.check,
    step: flaw.step,
    title: flaw.title,
    description: flaw.description,
    severity,
    confidence: flaw.confidence,
    status: row.status,
    location: flaw.location,
    asset: flaw.asset,
    parameter: flaw.parameter,
    route: flaw.route,
    places: (around.places.get(row.sighting_id) ?? []).map(({ place }) => place).sort(compareNaturally),
    component: flaw.component,
    cwe: flaw.cwe,
    cve: flaw.cve,
    cvss: flaw.cvss,
    cvss_vector: flaw.cvss_vector,
    exploit_available: flaw.exploit_available || showsExploit(threat),
    threat,
    evidence: flaw.evidence,
    remediation: flaw.remediation,
    references: flaw.references,
    sources: [...new Set(sources.map(({ source }) => source))].sort(),
    verified: row.status === 'resolved' ? row.verified === 1 : null,
    original_severity: chosen ? flaw.severity : null,
    severity_reason: row.severity_reason,
    assignee: row.assignee,
    asset_criticality: criticality === 'medium' ? undefined : criticality,
    status_reason: row.status === 'accepted' || row.status === 'false_positive' ? row.status_reason : null,
    accepted_until: row.accepted_until,
    first_seen_at: row.first_seen_at,
    last_seen_at: row.seen_at,
    due_at: dueDays ? dueDayOf(row.opened_at, severity, dueDays) : null,
    attachments: (around.attachments.get(row.id) ?? []).map(({ finding_id: _, ...attachment }) => attachment),
    suppression: null,
    retest: null,
  };
}

const NO_ITEMS = '\0[]';
const OFTEN_ALIKE = [
  ...(['check', 'title', 'description', 'remediation', 'change', 'status', 'location'] as const),
  ...(['first_seen_at', 'last_seen_at', 'due_at', 'cvss_vector'] as const),
  ...(['cwe', 'references', 'sources', 'attachments', 'places'] as const),
];

/** Thousands of findings have the same texts and lists, which are then held once. */
function sharer(): (finding: Finding) => Finding {
  const known = new Map<unknown, unknown>();
  const share = <Field extends keyof Finding>(finding: Finding, field: Field): void => {
    const value = finding[field];
    if (value === null) return;
    const key = Array.isArray(value) ? (value.length === 0 ? NO_ITEMS : `\0${JSON.stringify(value)}`) : value;
    const held = known.get(key);
    if (held !== undefined) finding[field] = held as Finding[Field];
    // Clearing the map now and then keeps unique values from filling it.
    else if (known.set(key, value).size > MAX_REMEMBERED) known.clear();
  };
  return (finding) => {
    for (const field of OFTEN_ALIKE) share(finding, field);
    return finding;
  };
}
