/** What people say of requirements, the dated assessments, and what keeps an assessment quick. */
export const compliance: readonly string[] = [
  'alter table findings add column topics integer',
  'create index findings_without_topics on findings (project_id) where topics is null',

  `create table compliance_settings (
    project_id text primary key references projects on delete cascade,
    settings text not null,
    saved_by text references users on delete set null,
    problem text,
    alerted text not null
  )`,
  `create table compliance_records (
    project_id text not null references projects on delete cascade,
    framework text not null,
    requirement text not null,
    attestation text,
    note text,
    assignee text,
    due_date text,
    priority text,
    primary key (project_id, framework, requirement)
  )`,
  `create table compliance_files (
    id text primary key,
    project_id text not null references projects on delete cascade,
    framework text not null,
    requirement text not null,
    name text not null,
    media_type text not null,
    size integer not null,
    sha256 text not null,
    added_by text not null,
    added_at text not null,
    content text not null
  )`,
  'create unique index compliance_files_once on compliance_files (project_id, framework, requirement, sha256)',
  `create table compliance_notices (
    project_id text not null references projects on delete cascade,
    id text not null,
    at text not null,
    severity text not null,
    title text not null,
    text text not null,
    is_shown integer not null,
    primary key (project_id, id)
  )`,

  // No foreign key: a snapshot outlives its project, its scans and whoever took it.
  `create table compliance_snapshots (
    id text primary key,
    project_id text not null,
    project text not null,
    owner text not null,
    taken_at text not null,
    taken_by text,
    score integer,
    frameworks text not null,
    sha256 text not null,
    content text not null
  )`,
  'create index compliance_snapshots_by_project on compliance_snapshots (project_id, taken_at)',
];
