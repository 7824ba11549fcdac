const OF_PROJECT = 'project_id text not null references projects on delete cascade';

/** Monitors, connectors and their samples; warnings, and what later scans are compared with to raise them. */
export const monitoring: readonly string[] = [
  `create table monitors (
    asset_id text primary key references assets on delete cascade,
    ${OF_PROJECT},
    enabled_by text references users on delete set null,
    ports text,
    interval_seconds integer not null,
    due_at text not null,
    status text,
    failures integer not null,
    checked_at text,
    stale_at text,
    response_us integer,
    services text not null,
    pause text
  )`,
  'create index monitors_by_time on monitors (project_id, due_at)',
  `create table connectors (
    id text primary key,
    ${OF_PROJECT},
    asset_id text not null references assets on delete cascade,
    created_at text not null,
    token_hash text unique,
    token_expires_at text not null,
    credential_hash text unique,
    enrolled_at text,
    revoked_at text,
    reported_at text,
    version text,
    metrics text
  )`,
  'create index connectors_by_asset on connectors (asset_id)',
  'create index connectors_by_project on connectors (project_id, created_at)',
  `create table samples (
    asset_id text not null references assets on delete cascade,
    source text not null,
    span text not null,
    at text not null,
    totals text not null,
    primary key (asset_id, source, span, at)
  )`,

  `create table warnings (
    id text primary key,
    ${OF_PROJECT},
    key text not null,
    asset_id text references assets on delete cascade,
    finding_id text references findings on delete cascade,
    type text not null,
    rank integer not null,
    title text not null,
    description text not null,
    source text not null,
    attack_vector text not null,
    affected_services text not null,
    indicators text not null,
    status text not null,
    occurrences integer not null,
    first_seen_at text not null,
    last_seen_at text not null,
    raised_at text not null,
    handled_at text,
    handled_by text,
    note text,
    unique (project_id, key)
  )`,
  'create index warnings_by_time on warnings (project_id, raised_at)',
  'create index warnings_by_status on warnings (project_id, status, rank)',
  'create index warnings_by_asset on warnings (asset_id, status)',
  'create index warnings_by_finding on warnings (finding_id) where finding_id is not null',
  'create index known_exploited on findings (project_id) where threat_rank = 0',

  `create table port_baselines (
    ${OF_PROJECT},
    host text not null,
    shut_ports text not null,
    open_ports text not null,
    scanned_at text not null,
    primary key (project_id, host)
  )`,
  `create table served_certificates (
    ${OF_PROJECT},
    host text not null,
    port integer not null,
    certificate text not null,
    scanned_at text not null,
    review_at text,
    primary key (project_id, host, port)
  )`,
];
