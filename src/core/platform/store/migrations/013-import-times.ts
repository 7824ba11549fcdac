/** When imported results were made, so that an older file cannot override a newer one. */
export const importTimes: readonly string[] = [
  'alter table scans add column observed_at text',
  'alter table sightings add column observed_at text',
  'alter table absences add column observed_at text',

  `create table import_files (
    scan_id text not null references scans on delete cascade,
    digest text not null,
    primary key (scan_id, digest)
  )`,
  'create index import_files_by_digest on import_files (digest)',

  `create table import_subjects (
    scan_id text not null references scans on delete cascade,
    subject_key text not null,
    observed_at text not null,
    primary key (scan_id, subject_key)
  )`,
  'create index import_subjects_by_key on import_subjects (subject_key)',
];
