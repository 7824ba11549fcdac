import { Bug, Cable, Radar, Server } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router-dom';
import { PROVIDER_NAMES } from '../../../core/shared/catalogue/index.js';
import { plural } from '../../../core/shared/catalogue/units.js';
import { type Asset, OPEN_STATUSES } from '../../../core/shared/contracts/index.js';
import { useCall, usePolledCall } from '../../api/hooks.js';
import { AlertBadge, AssetStatusDot, RiskBadge } from '../../components/asset-badges.js';
import { Badge, ScanStatusBadge } from '../../components/badge.js';
import { Button, ButtonLink, MoreLink } from '../../components/button.js';
import { Card } from '../../components/card.js';
import { ListRow } from '../../components/list-row.js';
import { onDemand } from '../../components/on-demand.js';
import { FindingLine } from '../../components/severity-list.js';
import { LoadedList } from '../../components/states.js';
import { TimeAgo } from '../../components/time.js';
import { DestinationStatus } from '../destinations/destination-status.js';
import { useTriage } from '../findings/use-triage.js';
import { useProject } from '../projects/current-project.js';
import { PracticeButton } from '../scan-start/practice-button.js';
import { nameOfScan } from '../scans/names.js';

const FindingView = onDemand(async () => (await import('../findings/finding-view.js')).FindingView);
const AssetDialog = onDemand(async () => (await import('../assets/asset-dialog.js')).AssetDialog);

const SHOWN = { findings: 10, assets: 10, integrations: 3, scans: 4 };

export function FindingsSummary(): ReactNode {
  const [openId, setOpenId] = useState<string>();
  const { project } = useProject();
  const triage = useTriage();
  const list = useCall('listFindings', {
    project: project.id,
    status: [...OPEN_STATUSES],
    limit: SHOWN.findings,
  });
  return (
    <Card
      title="Security Findings"
      description="Open ones, the most pressing first"
      actions={<MoreLink to="/security-findings">All findings</MoreLink>}
      flush
    >
      <LoadedList
        query={list}
        what="the findings"
        loading="Loading security findings..."
        empty={{
          icon: Bug,
          title: 'No security findings available',
          text: 'They come from scans and imports.',
        }}
      >
        {({ findings }) =>
          findings.map(({ id, ...finding }) => (
            <li key={id} className="flex items-center gap-3 px-4 py-2">
              <FindingLine {...finding} />
              <Button size="sm" onClick={() => setOpenId(id)}>
                Details
              </Button>
            </li>
          ))
        }
      </LoadedList>
      {openId && (
        <FindingView
          layout="dialog"
          id={openId}
          canRetest={project.can_change}
          onAction={(action) => triage.act(action, [openId])}
          onClose={() => setOpenId(undefined)}
        />
      )}
      {triage.dialog}
    </Card>
  );
}

function AssetLine({ asset }: { asset: Asset }): ReactNode {
  const { name, type, ip, cpu_usage, memory_usage, vulnerabilities } = asset;
  const load =
    cpu_usage === null || memory_usage === null
      ? 'no connector'
      : `CPU ${Math.round(cpu_usage)}% · Memory ${Math.round(memory_usage)}%`;
  return (
    <>
      <span className="flex items-center gap-2">
        <span className="mr-auto truncate font-medium text-sm">{name}</span>
        <AlertBadge count={asset.open_warnings} />
        <AssetStatusDot status={asset.status} />
        <RiskBadge risk={asset.risk_level} />
      </span>
      <span className="wrap-anywhere mt-0.5 block text-muted text-xs">
        {[type, ip !== name && ip, load, asset.risk_level !== 'unknown' && plural(vulnerabilities, 'issue')]
          .filter(Boolean)
          .join(' · ')}
        {asset.last_seen_at && (
          <>
            {' '}
            · seen <TimeAgo at={asset.last_seen_at} />
          </>
        )}
      </span>
    </>
  );
}

export function AssetsSummary(): ReactNode {
  const [openId, setOpenId] = useState<string>();
  const list = usePolledCall('listAssets', { project: useProject().project.id, limit: SHOWN.assets });
  return (
    <Card
      title="Network Assets"
      description="Those most at risk first"
      actions={<MoreLink to="/assets">All assets</MoreLink>}
      flush
    >
      <LoadedList
        query={list}
        what="the assets"
        loading="Loading assets..."
        empty={{
          icon: Server,
          title: 'No assets available',
          text: 'Run a scan, upload targets, or add an asset.',
        }}
      >
        {({ assets }) =>
          assets.map((asset) => (
            <li key={asset.id}>
              <button
                type="button"
                className="block w-full px-4 py-2 text-left -outline-offset-2 hover:bg-canvas"
                onClick={() => setOpenId(asset.id)}
              >
                <AssetLine asset={asset} />
              </button>
            </li>
          ))
        }
      </LoadedList>
      {openId && <AssetDialog id={openId} onClose={() => setOpenId(undefined)} />}
    </Card>
  );
}

export function SiemSummary(): ReactNode {
  const list = usePolledCall('listSiemIntegrations', { project: useProject().project.id });
  return (
    <Card
      title="SIEM Integrations"
      actions={
        Boolean(list.data?.integrations.length) && <MoreLink to="/dashboard?tab=siem">Manage</MoreLink>
      }
      flush
    >
      <LoadedList
        query={list}
        what="the integrations"
        failure="Failed to load SIEM integrations"
        rows={2}
        empty={{
          icon: Cable,
          title: 'No SIEM is connected',
          children: <ButtonLink to="/dashboard?tab=siem">Configure SIEM</ButtonLink>,
        }}
      >
        {({ integrations }) =>
          integrations
            .slice(0, SHOWN.integrations)
            .map((each) => (
              <ListRow
                key={each.id}
                title={each.name}
                badges={<Badge>{PROVIDER_NAMES[each.provider]}</Badge>}
                actions={<DestinationStatus {...each} />}
              />
            ))
        }
      </LoadedList>
    </Card>
  );
}

export function RecentActivity(): ReactNode {
  const list = useCall('listScans', {
    project: [useProject().project.id],
    kind: ['scan', 'import'],
    limit: SHOWN.scans,
  });
  return (
    <Card title="Recent Activity" actions={<MoreLink to="/scan">New Scan</MoreLink>} flush>
      <LoadedList
        query={list}
        what="the scans"
        loading="Loading recent scans..."
        empty={{
          icon: Radar,
          title: 'No recent scans available',
          text: 'Scan a target of your own, or begin with the practice site.',
          children: <PracticeButton />,
        }}
      >
        {({ scans }) =>
          scans.map((scan) => (
            <ListRow
              key={scan.id}
              title={
                <Link to={`/results/${scan.id}`} className="hover:text-accent hover:underline">
                  {nameOfScan(scan)}
                </Link>
              }
              actions={<ScanStatusBadge status={scan.status} />}
            >
              <p>
                {plural(scan.findings, 'finding')} · <TimeAgo at={scan.created_at} />
              </p>
            </ListRow>
          ))
        }
      </LoadedList>
    </Card>
  );
}
