/** Findings' tickets in issue trackers, and the credentials of scan profiles. */
export const tickets: readonly string[] = [
  `create table tickets (
    id text primary key,
    project_id text not null references projects on delete cascade,
    destination_id text not null references destinations on delete cascade,
    finding_id text not null references findings on delete cascade,
    state text not null,
    tried_at text,
    key text,
    url text,
    scan_id text references scans on delete set null,
    verdict text,
    reason text,
    created_at text not null
  )`,
  'create unique index tickets_by_finding on tickets (finding_id, destination_id)',
  'create index tickets_by_key on tickets (destination_id, key)',
  'create index tickets_by_scan on tickets (scan_id)',

  `create table profile_credentials (
    profile_id text primary key references scan_profiles on delete cascade,
    user_id text not null references users on delete cascade,
    origin text not null,
    kinds text not null,
    credentials text not null
  )`,
];
