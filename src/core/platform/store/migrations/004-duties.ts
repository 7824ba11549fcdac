/** The timetable of work in the background. */
export const duties: readonly string[] = [
  `create table duties (
    kind text not null,
    subject text not null,
    due_at text,
    runner text,
    lease_until text,
    primary key (kind, subject)
  )`,
  'create index duties_by_time on duties (due_at)',
  'create index duties_by_lease on duties (lease_until)',
];
