/** The record of a scan's HTTP requests, and the counts of what it holds and leaves out. */
export const traffic: readonly string[] = [
  `create table traffic (
    scan_id text not null references scans on delete cascade,
    position integer not null,
    entries text not null,
    primary key (scan_id, position)
  )`,
  `create table traffic_tallies (
    scan_id text not null references scans on delete cascade,
    name text not null,
    amount integer not null,
    primary key (scan_id, name)
  )`,
];
