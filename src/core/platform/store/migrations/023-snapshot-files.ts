/** Copies of the evidence files that snapshots cite. */
export const snapshotFiles: readonly string[] = [
  // No foreign key, as for the snapshots themselves.
  `create table snapshot_files (
    id text primary key,
    project_id text not null,
    name text not null,
    media_type text not null,
    content text not null
  )`,
  // A snapshot cites each file that its frameworks had by then. The minute covers one added while it was being taken.
  `insert into snapshot_files (id, project_id, name, media_type, content)
    select id, project_id, name, media_type, content from compliance_files as file
    where exists (
      select 1 from compliance_snapshots as taken
      where taken.project_id = file.project_id
        and substr(taken.taken_at, 1, 16) >= substr(file.added_at, 1, 16)
        and taken.frameworks like '%"' || file.framework || '"%'
    )`,
];
