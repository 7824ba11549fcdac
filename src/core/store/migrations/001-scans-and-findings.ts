/** Projects, scans with their units and results, and findings with their sightings. */
export const scansAndFindings: readonly string[] = [
  'create table settings (key text primary key, value text not null)',

  `create table projects (
    id text primary key,
    name text not null,
    name_key text not null unique,
    description text not null,
    rules text not null,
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
  `create table observations (
    scan_id text not null references scans on delete cascade,
    key text not null,
    kind text not null,
    data text not null,
    primary key (scan_id, key)
  )`,
  `create table coverage (
    scan_id text not null references scans on delete cascade,
    key text not null,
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
    status text not null,
    first_seen_at text not null,
    last_seen_at text not null,
    unique (project_id, fingerprint)
  )`,
  `create table finding_history (
    id text primary key,
    finding_id text not null references findings on delete cascade,
    status text not null,
    at text not null,
    actor text not null,
    scan_id text references scans on delete set null,
    note text
  )`,
  'create index history_by_finding on finding_history (finding_id)',
  'create index history_by_scan on finding_history (scan_id)',
  `create table sightings (
    id text primary key,
    finding_id text not null references findings on delete cascade,
    scan_id text not null references scans on delete cascade,
    source text not null,
    seen_at text not null,
    change text not null,
    step text not null,
    title text not null,
    description text not null,
    severity text not null,
    confidence text not null,
    location text not null,
    parameter text,
    cwe text not null,
    cve text not null,
    cvss text not null,
    exploit_available integer not null,
    evidence text not null,
    remediation text not null,
    task text not null,
    input text not null,
    unique (scan_id, finding_id)
  )`,
  'create index sightings_by_finding on sightings (finding_id)',
  `create table sighting_places (
    sighting_id text not null references sightings on delete cascade,
    key text not null,
    place text not null,
    primary key (sighting_id, key)
  )`,
];
