import { listAuthorizations } from '../../access/projects/authorizations.js';
import { formatEndpoint } from '../../platform/net/host.js';
import type { ContactRow } from '../../platform/store/schema.js';
import type { Database } from '../../platform/store/sql.js';
import { eventBodySchema } from '../../shared/contracts/events.js';
import type { SentWrite } from '../../shared/contracts/observations.js';
import type { LogEntry } from '../../shared/contracts/report.js';
import { describeStatus, describeValues } from '../../shared/contracts/writes.js';
import { plural } from '../../shared/support/text.js';

/** What a scan contacted and what it refused to, in order of time. */
export async function engagementLog(db: Database, scanId: string): Promise<LogEntry[]> {
  const scan = await db
    .selectFrom('scans')
    .select(['project_id', 'created_at'])
    .where('id', '=', scanId)
    .executeTakeFirstOrThrow();
  const entries = (await listAuthorizations(db, scan.project_id))
    .filter(({ confirmed_at }) => confirmed_at <= scan.created_at)
    .map(({ subject, confirmed_at, confirmed_by }) =>
      entry(confirmed_at, 'authorized', subject, `Confirmed by ${confirmed_by}`),
    );

  const events = await db
    .selectFrom('events')
    .select(['at', 'body'])
    .where('scan_id', '=', scanId)
    .orderBy('seq')
    .execute();
  const told = events.flatMap(({ at, body }) => entryOfEvent(at, body) ?? []);
  const contacts = await db.selectFrom('contacts').selectAll().where('scan_id', '=', scanId).execute();
  // An event has the time of its commit, and the first commit may come after the first request.
  const [start, ...rest] = told;
  if (start?.action === 'started') start.at = scan.created_at;
  return [...entries, ...(start ? [start] : []), ...contacts.map(entryOfContact), ...rest].sort(
    (a, b) => Date.parse(a.at) - Date.parse(b.at),
  );
}

function entry(at: string, action: LogEntry['action'], place: string, detail: string): LogEntry {
  return { at, until: null, action, place, address: null, count: null, detail };
}

function entryOfEvent(at: string, body: string): LogEntry | undefined {
  const event = eventBodySchema.parse(JSON.parse(body));
  if (event.type === 'scan_started')
    return entry(at, 'started', event.targets.join(' '), event.steps.join(', '));
  if (event.type === 'scan_finished')
    return entry(at, 'finished', '', [event.status, event.reason].filter(Boolean).join(': '));
  if (event.type !== 'observation') return undefined;

  const { kind, data } = event.observation;
  if (kind === 'refusal')
    return entry(
      at,
      'refused',
      data.place,
      data.found_on ? `${data.reason}; found on ${data.found_on}` : data.reason,
    );
  if (kind === 'withheld') {
    const fields = data.fields.length > 0 ? ` with ${data.fields.join(', ')}` : '';
    const source = data.found_on ? `; found on ${data.found_on}` : '';
    return entry(at, 'refused', data.url, `${data.method}${fields} withheld: ${data.reason}${source}`);
  }
  if (kind === 'leftover') return entry(data.at ?? at, 'submitted', data.url, detailOf(data));
  return kind === 'url' && data.status !== null
    ? entry(at, 'fetched', data.url, `${data.method}, answered ${data.status}`)
    : undefined;
}

function detailOf(write: SentWrite): string {
  const { method, at, status, marker, restores } = write;
  if (at === null) return `${method} with test values that start with "${marker}"`;
  const purpose = restores ? " to restore the form's own values" : '';
  const outcome = `${method}${purpose}, ${status === null ? '' : 'answered '}${describeStatus(status)}`;
  return [outcome, describeValues(write)].filter(Boolean).join(': ');
}

function entryOfContact({
  kind,
  host,
  address,
  lowest_port,
  highest_port,
  count,
  first_at,
  last_at,
}: ContactRow): LogEntry {
  const endpoint = formatEndpoint({ host, port: lowest_port });
  const place = highest_port > lowest_port ? `${endpoint}-${highest_port}` : endpoint;
  return {
    ...entry(
      first_at,
      'contacted',
      place,
      plural(count, kind === 'connect' || kind === 'probe' ? kind : `${kind} request`),
    ),
    until: last_at,
    address,
    count,
  };
}
