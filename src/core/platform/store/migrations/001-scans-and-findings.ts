/** Projects, scans with their units and results, and findings with their sightings. */
export const scansAndFindings: readonly string[] = [
  'create table settings (key text primary key, value text not null)',

  `create table projects (
    id text primary key,
    name text not null,
    name_key text not null unique,
    description text not null,
    rules text not null,
    due_days text not null,
    engagement text not null,
    created_at text not null
  )`,
  `create table authorizations (
    project_id text not null references projects on delete cascade,
    subject text not null,
    confirmed_by text not null,
    confirmed_at text not null,
    primary key (project_id, subject)
  )`,

  `create table scans (
    id text primary key,
    project_id text not null references projects on delete cascade,
    kind text not null,
    asset text,
    in_inventory integer not null,
    status text not null,
    reason text,
    created_at text not null,
    started_at text,
    finished_at text,
    runner text,
    heartbeat_at text not null,
    cancel_requested_at text,
    progress text not null,
    last_event integer not null,
    deleted_at text
  )`,
  'create index scans_by_project on scans (project_id, created_at)',
  `create table scan_plans (
    scan_id text primary key references scans on delete cascade,
    targets text not null,
    scope text not null,
    plan text not null
  )`,
  `create table scan_steps (
    scan_id text not null references scans on delete cascade,
    step text not null,
    position integer not null,
    status text not null,
    reason text,
    primary key (scan_id, step)
  )`,
  `create table scan_tasks (
    scan_id text not null references scans on delete cascade,
    task text not null,
    checks text not null,
    primary key (scan_id, task)
  )`,
  `create table units (
    scan_id text not null references scans on delete cascade,
    key text not null,
    step text not null,
    task text not null,
    host text not null,
    place text not null,
    input text not null,
    checkpoint text,
    status text not null,
    primary key (scan_id, key)
  )`,
  `create table notes (
    scan_id text not null references scans on delete cascade,
    position integer not null,
    note text not null,
    primary key (scan_id, position)
  )`,
  `create table contacts (
    scan_id text not null references scans on delete cascade,
    key text not null,
    kind text not null,
    host text not null,
    address text not null,
    lowest_port integer not null,
    highest_port integer not null,
    count integer not null,
    first_at text not null,
    last_at text not null,
    primary key (scan_id, key)
  )`,
  `create table observations (
    scan_id text not null references scans on delete cascade,
    key text not null,
    kind text not null,
    is_provisional integer not null default 0,
    data text not null,
    primary key (scan_id, key)
  )`,
  `create table coverage (
    scan_id text not null references scans on delete cascade,
    key text not null,
    unit text,
    step text not null,
    checks text not null,
    place text not null,
    status text not null,
    reason text,
    primary key (scan_id, key)
  )`,
  `create table events (
    scan_id text not null references scans on delete cascade,
    seq integer not null,
    at text not null,
    body text not null,
    primary key (scan_id, seq)
  )`,

  `create table findings (
    id text primary key,
    project_id text not null references projects on delete cascade,
    fingerprint text not null,
    check_id text not null,
    hinges_on text,
    title text not null,
    location text not null,
    host text,
    asset text,
    reported_rank integer not null,
    chosen_rank integer,
    severity_reason text,
    status text not null,
    verified integer not null,
    status_reason text,
    accepted_until text,
    assignee text,
    first_seen_at text not null,
    opened_at text not null,
    unique (project_id, fingerprint)
  )`,
  'create index findings_by_severity on findings (project_id, (coalesce(chosen_rank, reported_rank)), id)',
  'create index findings_by_host on findings (project_id, host)',
  'create index acceptances on findings (accepted_until) where accepted_until is not null',

  `create table finding_history (
    finding_id text not null references findings on delete cascade,
    id text not null,
    at text not null,
    actor text not null,
    field text not null,
    value text,
    note text,
    scan_id text,
    primary key (finding_id, id)
  )`,

  `create table attachments (
    id text primary key,
    finding_id text not null references findings on delete cascade,
    name text not null,
    media_type text not null,
    size integer not null,
    sha256 text not null,
    added_at text not null,
    content text not null
  )`,
  'create index attachments_by_finding on attachments (finding_id)',

  `create table sightings (
    id text primary key,
    finding_id text not null references findings on delete cascade,
    scan_id text references scans on delete cascade,
    source text not null,
    seen_at text not null,
    change text not null,
    severity text not null,
    flaw text not null,
    unique (scan_id, finding_id)
  )`,
  'create index sightings_by_finding on sightings (finding_id, seen_at)',

  `create table sighting_sources (
    sighting_id text not null references sightings on delete cascade,
    subject_key text not null,
    source text not null,
    alias text,
    withdrawn integer not null,
    primary key (sighting_id, subject_key)
  )`,
  'create index sources_by_subject on sighting_sources (subject_key)',
  'create index sources_by_alias on sighting_sources (alias) where alias is not null',
  "create unique index one_import_at_a_time on scans (project_id) where kind = 'import' and in_inventory = 0",

  `create table sighting_places (
    sighting_id text not null references sightings on delete cascade,
    key text not null,
    place text not null,
    task text,
    input text,
    identity text,
    shut_status integer,
    primary key (sighting_id, key)
  )`,

  `create table absences (
    scan_id text not null references scans on delete cascade,
    finding_id text not null references findings on delete cascade,
    change text not null,
    reason text not null,
    evidence text,
    at text not null,
    primary key (scan_id, finding_id)
  )`,
  'create index absences_by_finding on absences (finding_id)',
];
