import { getProjectById } from '../../access/projects/projects.js';
import { readServing, readSettings } from '../../platform/settings/settings.js';
import type { OutboxRow } from '../../platform/store/outbox-tables.js';
import type { Database } from '../../platform/store/sql.js';
import type { FindingUpdate } from '../../results/findings/listeners.js';
import { getFindings } from '../../results/findings/queries.js';
import { siteOf } from '../../scanner/places/location.js';
import { type Finding, SEVERITIES, type Severity } from '../../shared/contracts/finding.js';
import { truncate } from '../../shared/support/text.js';
import type { Announcement } from './announce.js';

/** An item of the outbox, as every provider is given it. */
export interface OutgoingEvent {
  /** The same on every attempt. */
  id: string;
  type: string;
  at: string;
  project: string;
  severity: Severity;
  title: string;
  text: string;
  /** Where the dashboard shows it, if the site's address is known. */
  url: string | null;
  finding?: SentFinding;
  data?: Record<string, unknown>;
}

/** Evidence stays in Parapet, since it may quote the target's data. */
export type SentFinding = Pick<
  Finding,
  | 'id'
  | 'fingerprint'
  | 'check'
  | 'title'
  | 'description'
  | 'severity'
  | 'confidence'
  | 'location'
  | 'parameter'
  | 'cwe'
  | 'cve'
  | 'cvss'
  | 'remediation'
  | 'assignee'
  | 'sources'
> & {
  status: string;
  host: string | null;
  port: number | null;
  changed_by: string;
  note: string | null;
};

const MAX_TEXT_LENGTH = 4000;

export async function eventsOf(
  db: Database,
  projectId: string,
  items: readonly OutboxRow[],
): Promise<OutgoingEvent[]> {
  const { name: project } = await getProjectById(db, projectId);
  const site = await siteUrlOf(db);
  const ids = [...new Set(items.flatMap(({ finding_id }) => finding_id ?? []))];
  const findings = new Map((await getFindings(db, ids)).map((finding) => [finding.id, finding]));

  return items.map((item): OutgoingEvent => {
    const head = { id: item.event_id, type: item.type, project, severity: SEVERITIES[item.rank] ?? 'info' };
    const stored = findings.get(item.finding_id ?? '');
    if (!stored) {
      const { title = '', text = '', path, data }: Partial<Announcement> = JSON.parse(item.body);
      return { ...head, at: item.created_at, title, text, url: site && path ? site + path : null, data };
    }
    const change: FindingUpdate = JSON.parse(item.body);
    const finding = sentFindingOf(stored, item, change);
    const url = site && `${site}/security-findings?finding=${finding.id}`;
    return { ...head, at: change.at, title: titleOf(item, finding), text: finding.location, url, finding };
  });
}

/** For links in what is sent from the background, where there is no request to go by. */
export async function siteUrlOf(db: Database): Promise<string | null> {
  const url = (await readSettings(db)).site_url ?? (await readServing(db))?.url;
  return url?.replace(/\/+$/, '') ?? null;
}

function sentFindingOf(
  finding: Finding,
  item: OutboxRow,
  { actor, value, note }: FindingUpdate,
): SentFinding {
  const { id, fingerprint, check, confidence, parameter, cwe, cve, cvss, assignee, sources } = finding;
  const { host = null, port = null } = siteOf(finding.location) ?? {};
  return {
    id,
    fingerprint,
    check,
    confidence,
    parameter,
    cwe,
    cve,
    cvss,
    assignee,
    sources,
    host,
    port,
    title: truncate(finding.title, 300),
    description: truncate(finding.description, MAX_TEXT_LENGTH),
    remediation: truncate(finding.remediation, MAX_TEXT_LENGTH),
    location: truncate(finding.location, MAX_TEXT_LENGTH),
    // Severity and status as they were at the change, which may be some time ago.
    severity: SEVERITIES[item.rank] ?? finding.severity,
    status: (item.type !== 'finding.severity_changed' && value) || finding.status,
    changed_by: actor,
    note: note && truncate(note, MAX_TEXT_LENGTH),
  };
}

function titleOf({ type }: OutboxRow, { title, status, severity }: SentFinding): string {
  if (type === 'ticket.open') return `Ticket: ${title}`;
  if (type === 'ticket.verdict') return `Verdict: ${title}`;
  if (type === 'finding.created') return `New finding: ${title}`;
  return `Now ${type === 'finding.status_changed' ? status.replace('_', ' ') : severity}: ${title}`;
}
