import { Activity, CircleCheck, CircleX, OctagonAlert, Plus, TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ASSET_STATUSES } from '../../../core/shared/catalogue/index.js';
import { plural } from '../../../core/shared/catalogue/units.js';
import type { MonitoredAsset } from '../../../core/shared/contracts/index.js';
import { usePagedCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { chosenIn, pageIn, useQueryString } from '../../support/query.js';
import { useProject } from '../projects/current-project.js';
import { Readings } from './readings.js';

const MonitorDialog = ui.onDemand(async () => (await import('./monitor-dialog.js')).MonitorDialog);

const PER_PAGE = 24;

function AssetCard({ asset }: { asset: MonitoredAsset }): ReactNode {
  const details = (
    <ui.ButtonLink size="sm" to={`/assets?asset=${asset.id}`}>
      Details
    </ui.ButtonLink>
  );
  return (
    <ui.Card
      title={<span className="wrap-anywhere">{asset.name}</span>}
      description={asset.ip !== asset.name && asset.ip}
      actions={details}
    >
      <div className="mb-3 flex flex-wrap items-center gap-2">
        <ui.AssetStatusDot status={asset.status} />
        <ui.RiskBadge risk={asset.risk_level} />
        <ui.Badge tone={asset.open_warnings > 0 ? 'danger' : 'neutral'}>
          {plural(asset.open_warnings, 'threat')}
        </ui.Badge>
      </div>
      <Readings state={asset} />
    </ui.Card>
  );
}

function Monitoring(): ReactNode {
  const { project } = useProject();
  const [query] = useQueryString();
  const [isAdding, setAdding] = useState(false);
  const filter = {
    search: query.get('search') || undefined,
    status: chosenIn(query, 'status', ASSET_STATUSES),
  };
  const list = usePagedCall('listMonitoredAssets', {
    ...filter,
    project: project.id,
    page: pageIn(query),
    limit: PER_PAGE,
  });
  const [tone, connection] = list.isError
    ? (['danger', 'Disconnected'] as const)
    : list.isPending
      ? (['medium', 'Connecting'] as const)
      : (['success', 'Connected'] as const);
  const actions = (
    <>
      <ui.BackToDashboard />
      {project.can_change && (
        <ui.Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
          Monitor Assets
        </ui.Button>
      )}
    </>
  );
  return (
    <ui.Page
      title="Real-Time Asset Monitoring"
      badge={<ui.Badge tone={tone}>{connection}</ui.Badge>}
      description={
        list.dataUpdatedAt > 0
          ? `Last update ${new Date(list.dataUpdatedAt).toLocaleTimeString('en')}`
          : 'No update yet'
      }
      actions={actions}
    >
      <ui.StatGrid>
        <ui.StatTile
          label="Online"
          icon={CircleCheck}
          value={ui.countIn(list, ({ by_status }) => by_status.online)}
        />
        <ui.StatTile
          label="Offline"
          icon={CircleX}
          value={ui.countIn(list, ({ by_status }) => by_status.offline)}
        />
        <ui.StatTile
          label="Warnings"
          icon={TriangleAlert}
          value={ui.countIn(list, ({ by_status }) => by_status.warning)}
          note="Answering in part"
        />
        <ui.StatTile
          label="Critical Risk"
          icon={OctagonAlert}
          value={ui.countIn(list, ({ critical_risk }) => critical_risk)}
        />
      </ui.StatGrid>
      <div className="flex flex-wrap gap-2">
        <ui.QuerySearch label="Search monitored assets" />
        <ui.QuerySelect name="status" label="Status" all="All statuses" options={ASSET_STATUSES} />
      </div>
      <ui.Loaded query={list} what="the monitors" failure="Failed to load asset monitoring data" rows={6}>
        {({ assets, by_status, ...paging }) => (
          <>
            {assets.length === 0 && (
              <ui.Card>
                {Object.values(by_status).some(Boolean) ? (
                  <ui.EmptyState title="No monitored assets match" />
                ) : (
                  <ui.EmptyState
                    icon={Activity}
                    title="No asset is monitored"
                    text="Turn monitoring on to see whether services answer, and how fast. For CPU, memory and disk, deploy a connector from an asset's Performance tab."
                  >
                    <ui.ButtonLink to="/assets">View Assets</ui.ButtonLink>
                  </ui.EmptyState>
                )}
              </ui.Card>
            )}
            <div className="grid gap-4 empty:hidden sm:grid-cols-2 xl:grid-cols-3">
              {assets.map((asset) => (
                <AssetCard key={asset.id} asset={asset} />
              ))}
            </div>
            <ui.Pager {...paging} />
          </>
        )}
      </ui.Loaded>
      {isAdding && <MonitorDialog onClose={() => setAdding(false)} />}
    </ui.Page>
  );
}

export default function MonitoringPage(): ReactNode {
  if (useProject().project.tier === 'Enterprise') return <Monitoring />;
  return (
    <ui.Page title="Real-Time Asset Monitoring" actions={<ui.BackToDashboard />}>
      <ui.Card>
        <ui.EmptyState
          icon={Activity}
          title="Monitoring is part of the Enterprise tier"
          text="It shows whether each service answers, and the load of each machine."
        />
      </ui.Card>
    </ui.Page>
  );
}
