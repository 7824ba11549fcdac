const TABLE = [
  `create table changes (
    topic text not null,
    audience text not null,
    at text not null,
    primary key (topic, audience)
  )`,
  'create index changes_by_time on changes (at)',
];

/** When each topic last changed, for whom. It is no data, so it is made apart from the tables that a backup holds. */
export const changes = { sqlite: TABLE, postgres: TABLE };
