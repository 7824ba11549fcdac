/** Lets several assets share a host. No earlier host had more than one, so the table starts empty. */
export const assetSites: readonly string[] = [
  `create table asset_sites (
    project_id text not null references projects on delete cascade,
    host text not null,
    prefix text not null,
    asset_id text not null references assets on delete cascade
  )`,
  'create index sites_by_host on asset_sites (project_id, host)',
  'create index sites_by_asset on asset_sites (asset_id)',
];
