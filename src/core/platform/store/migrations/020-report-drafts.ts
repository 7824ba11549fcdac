/** What authors have changed in each project's reports. */
export const reportDrafts: readonly string[] = [
  `create table report_drafts (
    project_id text primary key references projects on delete cascade,
    content text not null
  )`,
];
