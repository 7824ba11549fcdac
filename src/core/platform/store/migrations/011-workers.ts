/** Workers, the parts of a scan that is split among them, and the rates that processes share. */
export const workers: readonly string[] = [
  `create table workers (
    id text primary key,
    host text not null,
    labels text not null,
    lanes text not null,
    slots integer not null,
    version text not null,
    is_server integer not null,
    runner text not null,
    key_id text not null,
    started_at text not null,
    last_seen_at text not null
  )`,

  'alter table scans add column lane text',
  "create index active_scans on scans (status) where status in ('pending', 'running')",
  `create table scan_jobs (
    scan_id text not null references scans on delete cascade,
    part integer not null,
    attempts integer not null,
    lane text not null,
    job_id text,
    worker_id text,
    offered_at text not null,
    primary key (scan_id, part)
  )`,

  `create table scan_splits (
    scan_id text primary key references scans on delete cascade,
    runner text not null,
    parts integer not null,
    started_at text not null,
    elapsed_before integer not null,
    stop text,
    announced text not null
  )`,
  `create table scan_parts (
    scan_id text not null references scan_splits on delete cascade,
    part integer not null,
    status text not null,
    runner text,
    heartbeat_at text not null,
    progress text not null,
    primary key (scan_id, part)
  )`,
  `create table handovers (
    scan_id text not null references scans on delete cascade,
    key text not null,
    task text not null,
    input text not null,
    primary key (scan_id, key)
  )`,

  'create table rate_shares (id text primary key, shares text not null, expires_at text not null)',
];
