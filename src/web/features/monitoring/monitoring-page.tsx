import { Activity, CircleCheck, CircleX, OctagonAlert, Plus, TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ASSET_STATUSES } from '../../../core/shared/catalogue/index.js';
import { plural } from '../../../core/shared/catalogue/units.js';
import type { MonitoredAsset } from '../../../core/shared/contracts/index.js';
import { usePagedCall } from '../../api/hooks.js';
import { AssetStatusDot, RiskBadge } from '../../components/asset-badges.js';
import { Badge } from '../../components/badge.js';
import { Button, ButtonLink } from '../../components/button.js';
import { Card, countIn, StatGrid, StatTile } from '../../components/card.js';
import { QuerySearch, QuerySelect } from '../../components/filters.js';
import { onDemand } from '../../components/on-demand.js';
import { BackToDashboard, Page } from '../../components/page.js';
import { EmptyState, Loaded } from '../../components/states.js';
import { Pager } from '../../components/table.js';
import { chosenIn, pageIn, useQueryString } from '../../support/query.js';
import { useProject } from '../projects/current-project.js';
import { MONITORING_POLL_MS, Readings } from './readings.js';

const MonitorDialog = onDemand(async () => (await import('./monitor-dialog.js')).MonitorDialog);

const PER_PAGE = 24;

function AssetCard({ asset }: { asset: MonitoredAsset }): ReactNode {
  const details = (
    <ButtonLink size="sm" to={`/assets?asset=${asset.id}`}>
      Details
    </ButtonLink>
  );
  return (
    <Card
      title={<span className="wrap-anywhere">{asset.name}</span>}
      description={asset.ip !== asset.name && asset.ip}
      actions={details}
    >
      <div className="mb-3 flex flex-wrap items-center gap-2">
        <AssetStatusDot status={asset.status} />
        <RiskBadge risk={asset.risk_level} />
        <Badge tone={asset.open_warnings > 0 ? 'danger' : 'neutral'}>
          {plural(asset.open_warnings, 'threat')}
        </Badge>
      </div>
      <Readings state={asset} />
    </Card>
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
  const list = usePagedCall(
    'listMonitoredAssets',
    { ...filter, project: project.id, page: pageIn(query), limit: PER_PAGE },
    { refetchInterval: MONITORING_POLL_MS },
  );
  const [tone, connection] = list.isError
    ? (['danger', 'Disconnected'] as const)
    : list.isPending
      ? (['medium', 'Connecting'] as const)
      : (['success', 'Connected'] as const);
  const actions = (
    <>
      <BackToDashboard />
      {project.can_change && (
        <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
          Monitor Assets
        </Button>
      )}
    </>
  );
  return (
    <Page
      title="Real-Time Asset Monitoring"
      badge={<Badge tone={tone}>{connection}</Badge>}
      description={
        list.dataUpdatedAt > 0
          ? `Last update ${new Date(list.dataUpdatedAt).toLocaleTimeString('en')}`
          : 'No update yet'
      }
      actions={actions}
    >
      <StatGrid>
        <StatTile
          label="Online"
          icon={CircleCheck}
          value={countIn(list, ({ by_status }) => by_status.online)}
        />
        <StatTile
          label="Offline"
          icon={CircleX}
          value={countIn(list, ({ by_status }) => by_status.offline)}
        />
        <StatTile
          label="Warnings"
          icon={TriangleAlert}
          value={countIn(list, ({ by_status }) => by_status.warning)}
          note="Answering in part"
        />
        <StatTile
          label="Critical Risk"
          icon={OctagonAlert}
          value={countIn(list, ({ critical_risk }) => critical_risk)}
        />
      </StatGrid>
      <div className="flex flex-wrap gap-2">
        <QuerySearch label="Search monitored assets" />
        <QuerySelect name="status" label="Status" all="All statuses" options={ASSET_STATUSES} />
      </div>
      <Loaded query={list} what="the monitors" failure="Failed to load asset monitoring data" rows={6}>
        {({ assets, by_status, ...paging }) => (
          <>
            {assets.length === 0 && (
              <Card>
                {Object.values(by_status).some(Boolean) ? (
                  <EmptyState title="No monitored assets match" />
                ) : (
                  <EmptyState
                    icon={Activity}
                    title="No asset is monitored"
                    text="Turn monitoring on to see whether services answer, and how fast. For CPU, memory and disk, deploy a connector from an asset's Performance tab."
                  >
                    <ButtonLink to="/assets">View Assets</ButtonLink>
                  </EmptyState>
                )}
              </Card>
            )}
            <div className="grid gap-4 empty:hidden sm:grid-cols-2 xl:grid-cols-3">
              {assets.map((asset) => (
                <AssetCard key={asset.id} asset={asset} />
              ))}
            </div>
            <Pager {...paging} />
          </>
        )}
      </Loaded>
      {isAdding && <MonitorDialog onClose={() => setAdding(false)} />}
    </Page>
  );
}

export default function MonitoringPage(): ReactNode {
  if (useProject().project.tier === 'Enterprise') return <Monitoring />;
  return (
    <Page title="Real-Time Asset Monitoring" actions={<BackToDashboard />}>
      <Card>
        <EmptyState
          icon={Activity}
          title="Monitoring is part of the Enterprise tier"
          text="It shows whether each service answers, and the load of each machine."
        />
      </Card>
    </Page>
  );
}
