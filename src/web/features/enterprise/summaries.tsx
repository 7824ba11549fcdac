import { Bug, Cable, Radar, Server } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router-dom';
import { PROVIDER_NAMES } from '../../../core/shared/catalogue/index.js';
import { plural } from '../../../core/shared/catalogue/units.js';
import { type Asset, OPEN_STATUSES } from '../../../core/shared/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { withDots } from '../../support/format.js';
import { DestinationStatus } from '../destinations/destination-status.js';
import { TriageFailures } from '../findings/triage-failures.js';
import { useTriage } from '../findings/use-triage.js';
import { useProject } from '../projects/current-project.js';
import { PracticeButton } from '../scan-start/practice-button.js';
import { nameOfScan, whyNoFindings } from '../scans/names.js';

const FindingView = ui.onDemand(async () => (await import('../findings/finding-view.js')).FindingView);
const AssetDialog = ui.onDemand(async () => (await import('../assets/asset-dialog.js')).AssetDialog);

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
    <ui.Card
      title="Security Findings"
      description="Open ones, the most pressing first"
      actions={<ui.MoreLink to="/security-findings">All findings</ui.MoreLink>}
      flush
    >
      {triage.failures.length > 0 && <TriageFailures {...triage} rows={list.data?.findings ?? []} />}
      <ui.LoadedList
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
              <ui.FindingLine {...finding} />
              <ui.Button size="sm" onClick={() => setOpenId(id)}>
                Details
              </ui.Button>
            </li>
          ))
        }
      </ui.LoadedList>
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
    </ui.Card>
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
        <ui.AlertBadge count={asset.open_warnings} />
        <ui.AssetStatusDot status={asset.status} />
        <ui.RiskBadge risk={asset.risk_level} />
      </span>
      <span className="wrap-anywhere mt-0.5 block text-muted text-xs">
        {withDots(
          type,
          ip !== name && ip,
          load,
          asset.risk_level !== 'unknown' && plural(vulnerabilities, 'issue'),
        )}
        {asset.last_seen_at && (
          <>
            {' '}
            · seen <ui.TimeAgo at={asset.last_seen_at} />
          </>
        )}
      </span>
    </>
  );
}

export function AssetsSummary(): ReactNode {
  const [openId, setOpenId] = useState<string>();
  const list = useCall('listAssets', { project: useProject().project.id, limit: SHOWN.assets });
  return (
    <ui.Card
      title="Network Assets"
      description="Those most at risk first"
      actions={<ui.MoreLink to="/assets">All assets</ui.MoreLink>}
      flush
    >
      <ui.LoadedList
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
      </ui.LoadedList>
      {openId && <AssetDialog id={openId} onClose={() => setOpenId(undefined)} />}
    </ui.Card>
  );
}

export function SiemSummary(): ReactNode {
  const list = useCall('listSiemIntegrations', { project: useProject().project.id });
  return (
    <ui.Card
      title="SIEM Integrations"
      actions={
        Boolean(list.data?.integrations.length) && <ui.MoreLink to="/dashboard?tab=siem">Manage</ui.MoreLink>
      }
      flush
    >
      <ui.LoadedList
        query={list}
        what="the integrations"
        failure="Failed to load SIEM integrations"
        rows={2}
        empty={{
          icon: Cable,
          title: 'No SIEM is connected',
          children: <ui.ButtonLink to="/dashboard?tab=siem">Configure SIEM</ui.ButtonLink>,
        }}
      >
        {({ integrations }) =>
          integrations
            .slice(0, SHOWN.integrations)
            .map((each) => (
              <ui.ListRow
                key={each.id}
                title={each.name}
                badges={<ui.Badge>{PROVIDER_NAMES[each.provider]}</ui.Badge>}
                actions={<DestinationStatus {...each} />}
              />
            ))
        }
      </ui.LoadedList>
    </ui.Card>
  );
}

export function RecentActivity(): ReactNode {
  const list = useCall('listScans', {
    project: [useProject().project.id],
    kind: ['scan', 'import'],
    limit: SHOWN.scans,
  });
  return (
    <ui.Card title="Recent Activity" actions={<ui.MoreLink to="/scan">New Scan</ui.MoreLink>} flush>
      <ui.LoadedList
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
            <ui.ListRow
              key={scan.id}
              title={
                <Link to={`/results/${scan.id}`} className="hover:text-accent hover:underline">
                  {nameOfScan(scan)}
                </Link>
              }
              actions={<ui.ScanStatusBadge status={scan.status} />}
            >
              <p>
                {(scan.findings === 0 && whyNoFindings(scan)) || plural(scan.findings, 'finding')} ·{' '}
                <ui.TimeAgo at={scan.created_at} />
              </p>
            </ui.ListRow>
          ))
        }
      </ui.LoadedList>
    </ui.Card>
  );
}
