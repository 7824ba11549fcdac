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
import type { AssetFilter } from '../../../core/shared/contracts/index.js';
import { useCall, usePagedCall, useRefresh } from '../../api/hooks.js';
import { ASSET_CALLS } from '../../components/asset-badges.js';
import { Button, TextLink } from '../../components/button.js';
import { Card, countIn, StatGrid, StatTile } from '../../components/card.js';
import { QuerySearch, QuerySelect, Toolbar } from '../../components/filters.js';
import { onDemand } from '../../components/on-demand.js';
import { BackToDashboard, Page } from '../../components/page.js';
import { EmptyState, Loaded } from '../../components/states.js';
import { Pager } from '../../components/table.js';
import { useDownload } from '../../components/use-download.js';
import { chosenIn, pageIn, useQueryString } from '../../support/query.js';
import { useProject } from '../projects/current-project.js';
import { AssetsTable } from './assets-table.js';

const AssetDialog = onDemand(async () => (await import('./asset-dialog.js')).AssetDialog);
const AssetFormDialog = onDemand(async () => (await import('./asset-form-dialog.js')).AssetFormDialog);
const UploadTargetsDialog = onDemand(
  async () => (await import('./upload-targets-dialog.js')).UploadTargetsDialog,
);

const UNSCANNED_DAYS = ['7', '30', '90', '365'];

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
    <Toolbar>
      <QuerySearch label="Search assets" />
      <QuerySelect name="status" label="Status" all="All statuses" options={ASSET_STATUSES} />
      <QuerySelect name="type" label="Type" all="All types" options={types} nameOf={String} />
      <QuerySelect name="risk" label="Risk level" all="All risk levels" options={ASSET_RISKS} />
      {tags.length > 0 && (
        <QuerySelect
          name="tag"
          label="Tag"
          all="All tags"
          options={tags.map(({ tag }) => tag)}
          nameOf={String}
        />
      )}
      <QuerySelect
        name="unscanned"
        label="Last scan"
        all="Any last scan"
        options={UNSCANNED_DAYS}
        nameOf={(days) => `Not scanned in ${days} days`}
      />
    </Toolbar>
  );
}

export default function AssetsPage(): ReactNode {
  const { project } = useProject();
  const [query, change] = useQueryString();
  const [dialog, setDialog] = useState<'add' | 'upload'>();
  const filter = { ...assetFilterIn(query), project: project.id };
  const list = usePagedCall('listAssets', { ...filter, page: pageIn(query) });
  const refresh = useRefresh();
  const exporting = useDownload('exportAssets');
  const openId = query.get('asset');
  const close = (): void => setDialog(undefined);

  const adding = project.can_change && (
    <>
      <Button icon={Upload} onClick={() => setDialog('upload')}>
        Upload Targets
      </Button>
      <Button variant="primary" icon={Plus} onClick={() => setDialog('add')}>
        Add Asset
      </Button>
    </>
  );
  const actions = (
    <>
      <BackToDashboard />
      <Button icon={RotateCw} onClick={() => refresh(...ASSET_CALLS)}>
        Refresh
      </Button>
      <Button icon={FileDown} busy={exporting.isPending} onClick={() => exporting.mutate(filter)}>
        Export
      </Button>
      {adding}
    </>
  );
  return (
    <Page title="Network Assets" description={`Project ${project.name}`} actions={actions}>
      <StatGrid>
        <StatTile label="Total Assets" icon={Server} value={countIn(list, ({ stats }) => stats.total)} />
        <StatTile
          label="Online"
          icon={CircleCheck}
          value={countIn(list, ({ stats }) => stats.online)}
          note={<TextLink to="/asset-monitoring">Of those monitored</TextLink>}
        />
        <StatTile label="Offline" icon={CircleX} value={countIn(list, ({ stats }) => stats.offline)} />
        <StatTile
          label="Critical Risk"
          icon={OctagonAlert}
          value={countIn(list, ({ stats }) => stats.critical_risk)}
        />
        <StatTile
          label="Security Alerts"
          icon={TriangleAlert}
          value={countIn(list, ({ stats }) => stats.security_alerts)}
        />
      </StatGrid>
      <Card flush>
        <Filters types={list.data?.stats.types ?? []} />
        <Loaded query={list} what="the assets" failure="Failed to load assets" rows={8}>
          {({ assets, stats, ...paging }) => (
            <>
              {assets.length > 0 ? (
                <AssetsTable assets={assets} onOpen={(asset) => change({ asset })} />
              ) : (
                <EmptyState
                  icon={Server}
                  title="No assets found matching your criteria"
                  text={
                    stats.total === 0 &&
                    'Scans, imports and SIEM alerts add assets. You can also upload a CSV, or add one by hand.'
                  }
                />
              )}
              <Pager {...paging} />
            </>
          )}
        </Loaded>
      </Card>
      {openId && <AssetDialog id={openId} onClose={() => change({ asset: null })} />}
      {dialog === 'add' && <AssetFormDialog onClose={close} />}
      {dialog === 'upload' && <UploadTargetsDialog onClose={close} />}
    </Page>
  );
}
