import {
  CircleCheck,
  CircleX,
  FileDown,
  OctagonAlert,
  Plus,
  RotateCw,
  Server,
  TriangleAlert,
  Upload,
} from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ASSET_RISKS, ASSET_STATUSES } from '../../../core/shared/catalogue/index.js';
import { plural } from '../../../core/shared/catalogue/units.js';
import type { AssetFilter, AssetStats } from '../../../core/shared/contracts/index.js';
import { useCall, usePagedCall, useRefresh } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { chosenIn, pageIn, useQueryString } from '../../support/query.js';
import { useProject } from '../projects/current-project.js';
import { AssetsTable } from './assets-table.js';

const AssetDialog = ui.onDemand(async () => (await import('./asset-dialog.js')).AssetDialog);
const AssetFormDialog = ui.onDemand(async () => (await import('./asset-form-dialog.js')).AssetFormDialog);
const UploadTargetsDialog = ui.onDemand(
  async () => (await import('./upload-targets-dialog.js')).UploadTargetsDialog,
);

const UNSCANNED_DAYS = ['7', '30', '90', '365'];

/** Without a monitor or a connector, no asset is known to be online or offline. */
const isWatched = ({ online, offline, warning }: AssetStats): boolean => online + offline + warning > 0;

function assetFilterIn(query: URLSearchParams): AssetFilter {
  const [days] = chosenIn(query, 'unscanned', UNSCANNED_DAYS);
  return {
    search: query.get('search') || undefined,
    type: query.get('type') || undefined,
    tag: query.get('tag') || undefined,
    status: chosenIn(query, 'status', ASSET_STATUSES)[0],
    risk_level: chosenIn(query, 'risk', ASSET_RISKS)[0],
    unscanned_days: days ? Number(days) : undefined,
  };
}

function Filters({ types }: { types: readonly string[] }): ReactNode {
  const tags = useCall('listAssetTags', { project: useProject().project.id }).data?.tags ?? [];
  return (
    <ui.Toolbar>
      <ui.QuerySearch label="Search assets" />
      <ui.QuerySelect name="status" label="Status" all="All statuses" options={ASSET_STATUSES} />
      <ui.QuerySelect name="type" label="Type" all="All types" options={types} nameOf={String} />
      <ui.QuerySelect name="risk" label="Risk level" all="All risk levels" options={ASSET_RISKS} />
      {tags.length > 0 && (
        <ui.QuerySelect
          name="tag"
          label="Tag"
          all="All tags"
          options={tags.map(({ tag }) => tag)}
          nameOf={String}
        />
      )}
      <ui.QuerySelect
        name="unscanned"
        label="Last scan"
        all="Any last scan"
        options={UNSCANNED_DAYS}
        nameOf={(days) => `Not scanned in ${days} days`}
      />
    </ui.Toolbar>
  );
}

export default function AssetsPage(): ReactNode {
  const { project } = useProject();
  const [query, change] = useQueryString();
  const [dialog, setDialog] = useState<'add' | 'upload'>();
  const filter = { ...assetFilterIn(query), project: project.id };
  const list = usePagedCall('listAssets', { ...filter, page: pageIn(query) });
  const refresh = useRefresh();
  const exporting = ui.useDownload('exportAssets');
  const openId = query.get('asset');
  const close = (): void => setDialog(undefined);

  const adding = project.can_change && (
    <>
      <ui.Button icon={Upload} onClick={() => setDialog('upload')}>
        Upload Targets
      </ui.Button>
      <ui.Button variant="primary" icon={Plus} onClick={() => setDialog('add')}>
        Add Asset
      </ui.Button>
    </>
  );
  const actions = (
    <>
      <ui.BackToDashboard />
      <ui.Button icon={RotateCw} onClick={() => refresh(...ui.ASSET_CALLS)}>
        Refresh
      </ui.Button>
      <ui.Button icon={FileDown} busy={exporting.isPending} onClick={() => exporting.mutate(filter)}>
        Export
      </ui.Button>
      {adding}
    </>
  );
  return (
    <ui.Page title="Network Assets" description={`Project ${project.name}`} actions={actions}>
      <ui.StatGrid>
        <ui.StatTile
          label="Total Assets"
          icon={Server}
          value={ui.countIn(list, ({ stats }) => stats.total)}
        />
        <ui.StatTile
          label="Online"
          icon={CircleCheck}
          value={ui.countIn(list, ({ stats }) => (isWatched(stats) ? stats.online : '–'))}
          note={<ui.TextLink to="/asset-monitoring">Of those monitored</ui.TextLink>}
        />
        <ui.StatTile
          label="Offline"
          icon={CircleX}
          value={ui.countIn(list, ({ stats }) => (isWatched(stats) ? stats.offline : '–'))}
        />
        <ui.StatTile
          label="Critical Risk"
          icon={OctagonAlert}
          value={ui.countIn(list, ({ stats }) =>
            stats.not_scanned < stats.total ? stats.critical_risk : '–',
          )}
          note={
            Boolean(list.data?.stats.not_scanned) &&
            `${plural(list.data?.stats.not_scanned ?? 0, 'asset')} not scanned`
          }
        />
        <ui.StatTile
          label="Security Alerts"
          icon={TriangleAlert}
          value={ui.countIn(list, ({ stats }) => stats.security_alerts)}
        />
      </ui.StatGrid>
      <ui.Card flush>
        <Filters types={list.data?.stats.types ?? []} />
        <ui.Loaded query={list} what="the assets" failure="Failed to load assets" rows={8}>
          {({ assets, stats, ...paging }) => (
            <>
              {assets.length > 0 ? (
                <AssetsTable assets={assets} onOpen={(asset) => change({ asset })} />
              ) : (
                <ui.EmptyState
                  icon={Server}
                  title="No assets found matching your criteria"
                  text={
                    stats.total === 0 &&
                    'Scans, imports and SIEM alerts add assets. You can also upload a CSV, or add one by hand.'
                  }
                />
              )}
              <ui.Pager {...paging} />
            </>
          )}
        </ui.Loaded>
      </ui.Card>
      {openId && <AssetDialog id={openId} onClose={() => change({ asset: null })} />}
      {dialog === 'add' && <AssetFormDialog onClose={close} />}
      {dialog === 'upload' && <UploadTargetsDialog onClose={close} />}
    </ui.Page>
  );
}
