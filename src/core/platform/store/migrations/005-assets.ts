/** The `--asset` name of a finding, without the port that may follow it. */
const labelOf = (column: string): string =>
  `case when ${column} like '%:%' then rtrim(rtrim(${column}, '0123456789'), ':') else ${column} end`;

/** The inventory, and the queue of what it has yet to take in. All earlier scans and imports are put in that queue. */
export const assets: readonly string[] = [
  `create table assets (
    id text primary key,
    project_id text not null references projects on delete cascade,
    name text not null,
    name_key text not null,
    host text not null,
    ip text,
    label text,
    target text,
    source text not null,
    is_kept integer not null,
    is_monitored integer not null default 0,
    owner text,
    criticality text not null,
    location text,
    chosen_type text,
    chosen_os text,
    type text not null,
    os text,
    services text not null,
    risk_rank integer not null,
    open_findings integer not null,
    created_at text not null,
    last_seen_at text,
    last_scanned_at text
  )`,
  'create index assets_by_risk on assets (project_id, risk_rank, name_key, id)',
  'create index assets_by_name on assets (project_id, name_key, id)',
  'create index assets_by_type on assets (project_id, type, risk_rank, name_key, id)',
  'create index assets_by_address on assets (project_id, ip)',
  'create index labelled_assets on assets (project_id, host) where label is not null',
  "create index weighted_assets on assets (project_id, risk_rank) where criticality in ('critical', 'high')",

  `create table asset_identities (
    project_id text not null references projects on delete cascade,
    identity text not null,
    asset_id text not null references assets on delete cascade,
    is_inferred integer not null,
    primary key (project_id, identity)
  )`,
  'create index identities_by_asset on asset_identities (asset_id)',
  `create table asset_tags (
    asset_id text not null references assets on delete cascade,
    project_id text not null references projects on delete cascade,
    tag text not null,
    primary key (asset_id, tag)
  )`,
  'create index assets_by_tag on asset_tags (project_id, tag, asset_id)',
  `create table asset_scans (
    asset_id text not null references assets on delete cascade,
    scan_id text not null references scans on delete cascade,
    host text not null,
    has_answered integer not null,
    primary key (asset_id, scan_id, host)
  )`,
  'create index assets_by_scan on asset_scans (scan_id)',
  `create table asset_history (
    asset_id text not null references assets on delete cascade,
    id text not null,
    at text not null,
    actor text not null,
    field text not null,
    value text,
    primary key (asset_id, id)
  )`,
  `create table asset_queue (
    project_id text not null references projects on delete cascade,
    identity text not null,
    scan_id text
  )`,
  'create index asset_queue_by_identity on asset_queue (project_id, identity)',
  'insert into asset_queue select project_id, host, scan_id from seen_hosts',

  `create index findings_by_label on findings (project_id, (${labelOf('asset')})) where asset is not null`,
  'alter table seen_hosts add column address text',
  'create index contacts_by_host on contacts (scan_id, host)',
  'alter table observations add column host text',
  'create index observations_by_host on observations (scan_id, host) where host is not null',
];

const TALLIES = 'select project_id, type, risk_rank, count(*) as count from assets group by 1, 2, 3';
const ADD = `insert into asset_tallies values (new.project_id, new.type, new.risk_rank, 1)
  on conflict do update set count = count + 1;`;
const OF_OLD = 'project_id = old.project_id and type = old.type and risk_rank = old.risk_rank';
const REMOVE = `update asset_tallies set count = count - 1 where ${OF_OLD};
  delete from asset_tallies where ${OF_OLD} and count = 0;`;

const IS_TRIAGED = `old.status <> new.status or old.reported_rank <> new.reported_rank
  or coalesce(old.chosen_rank, -1) <> coalesce(new.chosen_rank, -1)`;
const ENQUEUE = `insert into asset_queue (project_id, identity) select project_id, identity from asset_identities
  where project_id = new.project_id and identity in (new.host, '@' || ${labelOf('new.asset')});`;
const ON_TRIAGE = `create trigger recount_asset after update of status, chosen_rank, reported_rank on findings
  for each row when (${IS_TRIAGED})`;

const HAS_HOST = "where kind in ('host', 'port', 'tls')";

/** Tallies are kept as those of findings are. Whatever changes a finding has its asset counted again. */
export const assetTriggers = {
  sqlite: [
    `update observations set host = json_extract(data, '$.host') ${HAS_HOST}`,
    `create table asset_tallies (
      project_id text not null,
      type text not null,
      risk_rank integer not null,
      count integer not null,
      primary key (project_id, type, risk_rank)
    ) without rowid`,
    `create trigger tally_new_asset after insert on assets begin ${ADD} end`,
    `create trigger tally_erased_asset after delete on assets begin ${REMOVE} end`,
    `create trigger tally_changed_asset after update of type, risk_rank on assets begin ${REMOVE} ${ADD} end`,
    `${ON_TRIAGE} begin ${ENQUEUE} end`,
  ],
  postgres: [
    // Its JSON type refuses the NUL that a banner may hold.
    `update observations set host = substring(data from '"host":"([^"]+)"') ${HAS_HOST}`,
    `create view asset_tallies as ${TALLIES}`,
    `create function recount_asset() returns trigger language plpgsql as $$ begin ${ENQUEUE} return null; end $$`,
    `${ON_TRIAGE} execute function recount_asset()`,
  ],
};
