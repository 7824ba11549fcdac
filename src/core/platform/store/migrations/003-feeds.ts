/** Vulnerability data, and what lets it order the findings of a large project. */
export const feeds: readonly string[] = [
  `create table feeds (
    id text primary key,
    generation text,
    entries integer not null default 0,
    updated_at text,
    progress text,
    error text
  )`,
  `create table feed_entries (
    generation text not null,
    key text not null,
    data text not null,
    primary key (generation, key)
  )`,
  `create table nvd_advisories (
    cpe text not null,
    id text not null,
    modified_at text not null,
    data text not null,
    primary key (cpe, id)
  )`,
  'create index nvd_advisories_by_id on nvd_advisories (id)',

  'alter table findings add column cves text',
  'alter table findings add column threat_rank integer not null default 3',
  'alter table findings add column may_be_patched integer not null default 0',
  "update findings set cves = check_id where check_id like 'CVE-%'",
  "update findings set cves = substr(check_id, 7) where check_id like 'trivy:CVE-%'",
  'drop index findings_by_priority',
  `create index findings_by_priority on findings (
    project_id, (case when status in ('open', 'investigating') then 0 else 1 end),
    (coalesce(chosen_rank, reported_rank)), threat_rank, may_be_patched,
    (substr(location, 1, 150)), (substr(title, 1, 50)), id, hinges_on, status
  )`,
];
