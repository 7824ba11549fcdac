import {
  evidenceSchema,
  type Finding,
  type FindingChange,
  type FindingStatus,
  SEVERITIES,
} from '../contracts/finding.js';
import type { SightingRow } from '../store/schema.js';
import { type Database, inChunks, keyOf, storable } from '../store/sql.js';
import { compareNaturally, newId } from '../support/text.js';

const SOURCE = 'parapet';

/** A finding as a scan saw it, before the project has given it an identity. */
export interface Sighting extends Omit<Finding, 'id' | 'change' | 'status' | 'places'> {
  sightingId: string;
  firstPlace: string;
  /** The unit that saw it. */
  task: string;
  input: string;
}

export interface SightingPlace {
  sightingId: string;
  place: string;
}

interface Seen {
  projectId: string;
  scanId: string;
  at: string;
}

/** Stores what a scan saw, each fingerprint at most once a scan, and gives the findings. */
export async function recordSightings(
  trx: Database,
  seen: Seen,
  sightings: readonly Sighting[],
): Promise<Finding[]> {
  const findings: Finding[] = [];
  // One order for every writer, or two scans could each wait for a row that the other holds.
  const ordered = sightings.toSorted((a, b) => (a.fingerprint < b.fingerprint ? -1 : 1));

  await inChunks(ordered, async (chunk) => {
    const identities = await identify(trx, seen, chunk);
    const rows: SightingRow[] = [];
    for (const sighting of chunk) {
      const identity = identities.get(sighting.fingerprint);
      if (!identity) throw new Error(`The finding ${sighting.fingerprint} was not stored`);
      const row = rowOf(sighting, identity, seen);
      rows.push(row);
      findings.push(
        findingOf({ ...row, ...identity, fingerprint: sighting.fingerprint, check_id: sighting.check }, [
          sighting.firstPlace,
        ]),
      );
    }
    await trx.insertInto('sightings').values(rows).execute();
  });
  return findings;
}

export async function recordPlaces(trx: Database, places: readonly SightingPlace[]): Promise<void> {
  await inChunks(places, (chunk) =>
    trx
      .insertInto('sighting_places')
      .values(
        chunk.map(({ sightingId, place }) => ({
          sighting_id: sightingId,
          key: keyOf(place),
          place: storable(place),
        })),
      )
      .onConflict((conflict) => conflict.doNothing())
      .execute(),
  );
}

/** A scan's findings as it saw them, with today's status, worst first. */
export async function findingsOfScan(db: Database, scanId: string): Promise<Finding[]> {
  const rows = await db
    .selectFrom('sightings')
    .innerJoin('findings', 'findings.id', 'sightings.finding_id')
    .selectAll('sightings')
    .select(['findings.fingerprint', 'findings.check_id', 'findings.status'])
    .where('scan_id', '=', scanId)
    .execute();
  const places = await db
    .selectFrom('sighting_places')
    .innerJoin('sightings', 'sightings.id', 'sighting_places.sighting_id')
    .select(['sighting_id', 'place'])
    .where('scan_id', '=', scanId)
    .execute();

  const placesBySighting = new Map<string, string[]>(rows.map(({ id }) => [id, []]));
  for (const { sighting_id, place } of places) placesBySighting.get(sighting_id)?.push(place);
  return rows
    .map((row) => findingOf(row, placesBySighting.get(row.id)?.sort(compareNaturally) ?? []))
    .sort(worstFirst);
}

interface Identity {
  finding_id: string;
  status: FindingStatus;
  change: FindingChange;
}

/** Finds or creates the project's finding for each fingerprint. */
async function identify(
  trx: Database,
  seen: Seen,
  sightings: readonly Sighting[],
): Promise<Map<string, Identity>> {
  const candidates = sightings.map(({ fingerprint, check }) => ({
    id: newId(),
    project_id: seen.projectId,
    fingerprint,
    check_id: check,
    status: 'open' as const,
    first_seen_at: seen.at,
    last_seen_at: seen.at,
  }));
  const stored = await trx
    .insertInto('findings')
    .values(candidates)
    .onConflict((conflict) =>
      conflict.columns(['project_id', 'fingerprint']).doUpdateSet({ last_seen_at: seen.at }),
    )
    .returning(['id', 'fingerprint', 'status'])
    .execute();

  const offered = new Set(candidates.map(({ id }) => id));
  const opened = stored
    .filter(({ id }) => offered.has(id))
    .map(({ id, status }) => ({
      id: newId(),
      finding_id: id,
      status,
      at: seen.at,
      actor: SOURCE,
      scan_id: seen.scanId,
    }));
  if (opened.length > 0) await trx.insertInto('finding_history').values(opened).execute();

  return new Map(
    stored.map(({ id, fingerprint, status }) => [
      fingerprint,
      { finding_id: id, status, change: offered.has(id) ? 'new' : 'unchanged' },
    ]),
  );
}

function rowOf(sighting: Sighting, { finding_id, change }: Identity, seen: Seen): SightingRow {
  return {
    id: sighting.sightingId,
    finding_id,
    scan_id: seen.scanId,
    source: SOURCE,
    seen_at: seen.at,
    change,
    step: sighting.step,
    title: storable(sighting.title),
    description: storable(sighting.description),
    severity: sighting.severity,
    confidence: sighting.confidence,
    location: storable(sighting.location),
    parameter: storable(sighting.parameter),
    cwe: JSON.stringify(sighting.cwe),
    cve: JSON.stringify(sighting.cve),
    cvss: JSON.stringify(sighting.cvss),
    exploit_available: sighting.exploit_available ? 1 : 0,
    evidence: JSON.stringify(sighting.evidence),
    remediation: storable(sighting.remediation),
    task: sighting.task,
    input: sighting.input,
  };
}

function findingOf(
  row: SightingRow & { fingerprint: string; check_id: string; status: FindingStatus },
  places: string[],
): Finding {
  return {
    id: row.finding_id,
    fingerprint: row.fingerprint,
    change: row.change,
    check: row.check_id,
    step: row.step,
    title: row.title,
    description: row.description,
    severity: row.severity,
    confidence: row.confidence,
    status: row.status,
    location: row.location,
    parameter: row.parameter,
    places,
    cwe: JSON.parse(row.cwe),
    cve: JSON.parse(row.cve),
    cvss: JSON.parse(row.cvss),
    exploit_available: row.exploit_available === 1,
    evidence: evidenceSchema.parse(JSON.parse(row.evidence)),
    remediation: row.remediation,
  };
}

function worstFirst(a: Finding, b: Finding): number {
  return (
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
    compareNaturally(a.location, b.location) ||
    compareNaturally(`${a.check} ${a.parameter}`, `${b.check} ${b.parameter}`)
  );
}
