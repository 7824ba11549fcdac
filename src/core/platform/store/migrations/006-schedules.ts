/** Saved scan options, and scans that repeat. */
export const schedules: readonly string[] = [
  `create table scan_profiles (
    id text primary key,
    project_id text not null references projects on delete cascade,
    name text not null,
    options text not null,
    created_at text not null
  )`,
  'create index scan_profiles_by_project on scan_profiles (project_id)',

  `create table schedules (
    id text primary key,
    project_id text not null references projects on delete cascade,
    user_id text references users on delete set null,
    profile_id text references scan_profiles on delete set null,
    name text not null,
    cron text not null,
    timezone text not null,
    hours text not null,
    targets text not null,
    tags text not null,
    next_run_at text,
    last_run_at text,
    last_scan_id text,
    note text,
    created_at text not null
  )`,
  'create index schedules_by_project on schedules (project_id)',
];
