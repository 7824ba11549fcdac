const RANK = 'coalesce(chosen_rank, reported_rank)';

/** Accounts and what they hold, the scan queue, and what keeps pages and figures quick in a large project. */
export const accounts: readonly string[] = [
  `create table users (
    id text primary key,
    email text unique,
    full_name text not null,
    role text not null,
    tier text not null,
    password_hash text,
    created_at text not null,
    last_sign_in_at text
  )`,
  `insert into users (id, full_name, role, tier, created_at)
    select 'owner', '', 'admin', 'Enterprise', min(applied_at) from migrations`,
  `create table factors (
    user_id text primary key references users on delete cascade,
    id text not null,
    secret text not null,
    last_step integer
  )`,
  `create table recovery_codes (
    user_id text not null references factors on delete cascade,
    hash text not null,
    primary key (user_id, hash)
  )`,
  `create table sessions (
    id text primary key,
    user_id text not null references users on delete cascade,
    access_hash text not null unique,
    refresh_hash text not null unique,
    access_expires_at text not null,
    expires_at text not null,
    source text not null,
    user_agent text not null,
    created_at text not null,
    last_used_at text not null
  )`,
  'create index sessions_by_user on sessions (user_id)',
  `create table spent_tokens (
    hash text primary key,
    session_id text not null references sessions on delete cascade,
    spent_at text not null
  )`,
  'create index spent_tokens_by_session on spent_tokens (session_id)',
  `create table api_tokens (
    id text primary key,
    user_id text not null references users on delete cascade,
    hash text not null unique,
    name text not null,
    scope text not null,
    limits text not null,
    created_at text not null,
    expires_at text,
    last_used_at text
  )`,
  `create table links (
    hash text primary key,
    kind text not null,
    user_id text references users on delete cascade,
    applicant text,
    expires_at text not null
  )`,
  'create table counters (key text primary key, count integer not null, resets_at text not null, flagged_at text)',
  `create table audit_log (
    id text primary key,
    at text not null,
    actor text not null,
    action text not null,
    subject text not null,
    detail text not null,
    source text
  )`,
  'create index audit_log_by_time on audit_log (at, id)',
  `create table uploads (
    path text primary key,
    user_id text not null references users on delete cascade,
    kind text not null,
    name text not null,
    content text not null,
    created_at text not null
  )`,

  "alter table projects add column owner_id text not null default 'owner'",
  `create table project_members (
    project_id text not null references projects on delete cascade,
    user_id text not null references users on delete cascade,
    primary key (project_id, user_id)
  )`,
  `create table reports (
    id text primary key,
    project_id text not null references projects on delete cascade,
    scan_id text references scans on delete cascade,
    name text not null,
    format text not null,
    size integer not null,
    created_by text not null,
    created_at text not null,
    content text not null
  )`,

  'alter table scans add column started_by text references users on delete set null',
  "update scans set started_by = 'owner'",
  'alter table scans add column is_queued integer not null default 0',
  'create index scans_by_status on scans (status)',

  `create table seen_hosts (
    project_id text not null references projects on delete cascade,
    host text not null,
    scan_id text not null,
    primary key (project_id, host, scan_id)
  )`,
  `insert into seen_hosts select distinct project_id, host, coalesce(scan_id, '')
    from findings join sightings on finding_id = findings.id where host is not null`,

  // PostgreSQL cannot index text as long as a URL may be.
  `create index findings_by_priority on findings (
    project_id, (case when status in ('open', 'investigating') then 0 else 1 end), (${RANK}),
    (substr(location, 1, 150)), (substr(title, 1, 50)), id, hinges_on, status
  )`,
  'create index findings_by_age on findings (project_id, first_seen_at, id, hinges_on)',
  'create index findings_with_chosen_severity on findings (id, chosen_rank) where chosen_rank is not null',
  'create index sightings_by_severity on sightings (scan_id, severity)',
];

const TALLIES = `select project_id, status, ${RANK} as rank, coalesce(hinges_on, '') as hinges_on, count(*) as count
  from findings group by 1, 2, 3, 4`;

const keyOf = (row: string): string =>
  `${row}.project_id, ${row}.status, coalesce(${row}.chosen_rank, ${row}.reported_rank), coalesce(${row}.hinges_on, '')`;

const ADD = `insert into finding_tallies values (${keyOf('new')}, 1) on conflict do update set count = count + 1;`;

const REMOVE = `update finding_tallies set count = count - 1
    where (project_id, status, rank, hinges_on) = (${keyOf('old')});
  delete from finding_tallies where (project_id, status, rank, hinges_on, count) = (${keyOf('old')}, 0);`;

/**
 * SQLite counts in the server's own thread, so triggers keep the counts ready. On PostgreSQL the same rows would
 * make concurrent scans wait for each other, and a view serves.
 */
export const findingTallies = {
  sqlite: [
    `create table finding_tallies (
      project_id text not null,
      status text not null,
      rank integer not null,
      hinges_on text not null,
      count integer not null,
      primary key (project_id, status, rank, hinges_on)
    ) without rowid`,
    `insert into finding_tallies ${TALLIES}`,
    `create trigger tally_new_finding after insert on findings begin ${ADD} end`,
    `create trigger tally_erased_finding after delete on findings begin ${REMOVE} end`,
    `create trigger tally_changed_finding after update of status, chosen_rank, reported_rank, hinges_on on findings
      begin ${REMOVE} ${ADD} end`,
  ],
  postgres: [`create view finding_tallies as ${TALLIES}`],
};
