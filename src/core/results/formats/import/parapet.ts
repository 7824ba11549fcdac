import * as z from 'zod';
import { redactObservation } from '../../../scanner/engine/observations.js';
import { fingerprintOf } from '../../../scanner/places/fingerprint.js';
import { siteOf } from '../../../scanner/places/location.js';
import { LIMITS } from '../../../shared/catalogue/limits.js';
import { coverageSchema } from '../../../shared/contracts/coverage.js';
import { findingSchema, OWN_SOURCE, reportedFlawSchema, wasSeen } from '../../../shared/contracts/finding.js';
import { observationSchema } from '../../../shared/contracts/observations.js';
import { REPORT_SCHEMA_VERSION } from '../../../shared/contracts/report.js';
import { scoreOf, vectorOf } from '../../../shared/cvss.js';
import type { Columns, CsvRow } from '../../../shared/readers/csv.js';
import { JsonCursor } from '../../../shared/readers/json.js';
import { object, type Parsed, text } from '../../../shared/readers/loose.js';
import { BadFile } from '../../../shared/readers/problems.js';
import type { Text } from '../../../shared/readers/text.js';
import { Redactor } from '../../../shared/redaction/redact.js';
import { isRecord, withoutUndefined } from '../../../shared/support/objects.js';
import { INCOMPLETE } from '../export/common/statements.js';
import { MAX_NAME_LENGTH } from './claims.js';
import { cvesIn, cwesIn, isYes } from './fields.js';
import { locationOf } from './place.js';
import {
  BadRecord,
  dated,
  type ImportRecord,
  type RecordContents,
  recordOf,
  recordsOfRows,
  type ScanSubject,
} from './record.js';
import { oneLine } from './scrub.js';
import { timeOf } from './time.js';

const OBSERVATION_LISTS = new Map([
  ['subdomains', 'subdomain'],
  ['dns_records', 'dns_record'],
  ['archived_urls', 'archived_url'],
  ['mail_policies', 'mail_policy'],
  ['registrations', 'registration'],
  ['security_contacts', 'security_contact'],
  ['hosts', 'host'],
  ['ports', 'port'],
  ['tls', 'tls'],
  ['technologies', 'technology'],
  ['urls', 'url'],
  ['forms', 'form'],
  ['buckets', 'bucket'],
  ['access', 'access'],
]);

const entrySchema = z.object({
  ...reportedFlawSchema.shape,
  ...findingSchema.pick({ change: true, status: true, accepted_until: true, assignee: true, places: true })
    .shape,
  fingerprint: z.string().regex(/^(?:v\d+:[\da-f]{32})?$/),
  check: z.string().min(1).max(MAX_NAME_LENGTH),
  location: z
    .string()
    .min(1)
    .max(2 * LIMITS.urlLength),
  cvss: z.number().min(0).max(10).nullable(),
  sources: z.array(z.string().min(1).max(MAX_NAME_LENGTH)),
});

/** For what an earlier release did not write, or a person took out. */
const DEFAULTS = {
  fingerprint: '',
  change: 'new',
  status: 'open',
  confidence: 'likely',
  step: null,
  description: '',
  asset: null,
  parameter: null,
  component: null,
  cwe: [],
  cve: [],
  cvss: null,
  cvss_vector: null,
  exploit_available: false,
  evidence: { summary: '', exchanges: [], command: null },
  remediation: '',
  references: [],
  places: [],
  sources: [],
  accepted_until: null,
  assignee: null,
} satisfies Partial<z.infer<typeof entrySchema>>;

const headSchema = object({ status: text, finished_at: text });
const NOT_COMPLETED: ImportRecord = { kind: 'unfinished', reason: 'its scan was not completed' };
const redactor = new Redactor();

/** A report, or a list of findings. A record is a finding. */
export async function* readParapetJson(file: Text): AsyncGenerator<ImportRecord> {
  const json = new JsonCursor(file);
  if ((await json.peek()) === '[') yield* findingsIn(json);
  else yield* reportIn(json);
  await json.end();
}

async function* reportIn(json: JsonCursor): AsyncGenerator<ImportRecord> {
  for await (const key of json.keys()) {
    const kind = OBSERVATION_LISTS.get(key);
    if (kind) yield* observationsIn(json, kind);
    else if (key === 'findings') yield* findingsIn(json);
    else if (key === 'coverage') yield* coverageIn(json);
    else if (key === 'schema' && Number(await json.value()) > REPORT_SCHEMA_VERSION)
      throw new BadFile('a newer release of Parapet wrote it');
    else if (key === 'scan') yield* entriesOfHead(headSchema.parse(await json.value()));
  }
}

function* entriesOfHead({ status, finished_at }: Parsed<typeof headSchema>): Generator<ImportRecord> {
  yield dated(finished_at);
  if (status !== 'completed') yield NOT_COMPLETED;
}

async function* findingsIn(json: JsonCursor): AsyncGenerator<ImportRecord> {
  let number = 0;
  for await (const value of json.values()) yield recordOf(`finding ${++number}`, () => readFinding(value));
}

async function* observationsIn(json: JsonCursor, kind: string): AsyncGenerator<ImportRecord> {
  for await (const data of json.values()) {
    const observation = observationSchema.safeParse({ kind, data }).data;
    if (observation) yield { kind: 'extra', observations: [redactObservation(observation, redactor)] };
  }
}

/** A finding is within a scan's reach where its own check ran to the end, on its host and port. */
async function* coverageIn(json: JsonCursor): AsyncGenerator<ImportRecord> {
  const checksAt = new Map<string, Set<string>>();
  for await (const value of json.values()) {
    const coverage = coverageSchema.safeParse(value).data;
    if (coverage?.status !== 'completed') continue;
    const { name } = subjectAt(coverage.place);
    checksAt.set(name, new Set([...(checksAt.get(name) ?? []), ...coverage.checks]));
  }
  for (const [name, checks] of checksAt) {
    yield {
      kind: 'scanned',
      source: OWN_SOURCE,
      subject: subjectAt(name),
      reaches: ({ check }) => checks.has(check),
    };
  }
}

export const PARAPET_COLUMNS: Columns = [['check'], ['title'], ['severity'], ['location']];

export async function* readParapetCsv(rows: AsyncIterable<CsvRow>): AsyncGenerator<ImportRecord> {
  let isIncomplete = false;
  yield* recordsOfRows(rows, (row) => {
    isIncomplete ||= row.cell('reportnottested').startsWith(INCOMPLETE);
    // The export escapes formulas with an apostrophe, and spells out line breaks and tabs.
    const cell = (heading: string): string => row.cell(heading).replace(/^'(?=[-=+@＝＋－＠])/, '');
    const prose = (heading: string): string =>
      cell(heading).replace(/\\x0([9ad])/g, (_, code: string) =>
        String.fromCharCode(Number.parseInt(code, 16)),
      );
    const optional = (heading: string): string | undefined => cell(heading) || undefined;
    const keyword = (heading: string): string | undefined => optional(heading)?.toLowerCase();
    const words = (heading: string): string[] => cell(heading).split(/\s+/).filter(Boolean);
    const fields = {
      fingerprint: keyword('fingerprint'),
      check: cell('check'),
      title: cell('title'),
      location: cell('location'),
      severity: keyword('severity'),
      confidence: keyword('confidence'),
      status: keyword('status'),
      change: keyword('change'),
      step: keyword('step'),
      asset: optional('asset'),
      parameter: optional('parameter'),
      description: prose('description'),
      remediation: prose('remediation'),
      evidence: { summary: prose('evidence'), exchanges: [], command: prose('command') || null },
      component: optional('component') && {
        name: cell('component'),
        version: optional('version') ?? null,
        fixed_version: optional('fixedversion') ?? null,
      },
      cwe: cwesIn(cell('cwe')),
      cve: cvesIn(cell('cve')),
      cvss: scoreOf(cell('cvss')),
      cvss_vector: optional('cvssvector'),
      exploit_available: isYes(cell('exploitavailable')),
      references: words('references'),
      sources: words('sources'),
      accepted_until: optional('accepteduntil'),
      assignee: optional('assignee'),
    };
    return readFinding(withoutUndefined(fields));
  });
  if (isIncomplete) yield NOT_COMPLETED;
}

export function readFinding(value: unknown): RecordContents {
  if (!isRecord(value)) throw new BadRecord('it is not a JSON object');
  const parsed = entrySchema.safeParse({ ...DEFAULTS, ...value });
  if (!parsed.success)
    throw new BadRecord(`its ${parsed.error.issues[0]?.path.join('.')} is missing or not valid`);

  const { change, status, accepted_until, assignee, places, sources, ...given } = redactor.value(parsed.data);
  if (change === 'resolved') return { skipped: 'the scan showed it to be gone' };
  const flaw = {
    ...given,
    evidence: redactor.evidence(parsed.data.evidence),
    fingerprint:
      given.fingerprint || fingerprintOf(given.check, given.location, given.parameter, given.asset),
    title: oneLine(given.title, MAX_NAME_LENGTH) || given.check,
    cvss_vector: vectorOf(given.cvss_vector ?? ''),
  };
  const [source = OWN_SOURCE, ...others] = sources;
  // An acceptance without its date would never expire.
  const isAccepted = status === 'accepted' && accepted_until !== null;
  const triage = {
    status: status === 'accepted' && !isAccepted ? 'open' : status,
    accepted_until: isAccepted ? accepted_until : null,
    assignee,
  };
  return {
    claims: [
      { flaw, sources: [source, ...others], subject: subjectAt(flaw.location), alias: null, places, triage },
    ],
    at: timeOf(text.parse(value.last_seen_at)),
    skipped: wasSeen({ change })
      ? status === 'resolved'
        ? 'it is resolved'
        : undefined
      : 'the scan did not see it',
  };
}

function subjectAt(location: string): ScanSubject {
  const site = siteOf(location);
  return {
    name: site ? locationOf({ host: site.host, port: site.port }) : location,
    isTarget: site !== undefined,
  };
}
