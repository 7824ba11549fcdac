import {
  Activity,
  Bug,
  CalendarClock,
  Gauge,
  OctagonAlert,
  Plus,
  Radar,
  Server,
  TriangleAlert,
  Upload,
} from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Statistics } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { sentenceCase } from '../../support/format.js';
import { SecurityPanel } from '../account/security-panel.js';
import { useProject } from '../projects/current-project.js';
import { SeverityCard } from '../statistics/charts.js';
import { findingsFigure } from '../statistics/findings-figure.js';
import { RiskTrendCard } from './risk-trend.js';
import { AssetsSummary, FindingsSummary, RecentActivity, SiemSummary } from './summaries.js';

const AssetFormDialog = ui.onDemand(
  async () => (await import('../assets/asset-form-dialog.js')).AssetFormDialog,
);
const UploadTargetsDialog = ui.onDemand(
  async () => (await import('../assets/upload-targets-dialog.js')).UploadTargetsDialog,
);
const ScheduleDialog = ui.onDemand(
  async () => (await import('../schedules/schedule-dialog.js')).ScheduleDialog,
);

const PLACES = [
  { to: '/assets', name: 'Network Assets', text: 'Hosts, tags and owners', icon: Server },
  { to: '/asset-monitoring', name: 'Real-Time Monitoring', text: 'Reachability and load', icon: Activity },
  { to: '/security-findings', name: 'Security Findings', text: 'Triage what was found', icon: Bug },
  { to: '/security-warnings', name: 'Security Warnings', text: 'Alerts and changes', icon: TriangleAlert },
];

const ACTIONS = [
  { name: 'Upload Targets', text: 'From a CSV or a list', icon: Upload, Form: UploadTargetsDialog },
  { name: 'Schedule Scan', text: 'By list or by tag', icon: CalendarClock, Form: ScheduleDialog },
  { name: 'Add Asset', text: 'One host or site', icon: Plus, Form: AssetFormDialog },
];

function Figures({
  active_scans,
  critical_vulnerabilities,
  total_assets,
  risk_score,
  risk_level,
}: Statistics): ReactNode {
  const risk =
    risk_score === null || risk_level === null ? (
      'Nothing has been scanned'
    ) : (
      <span className="flex flex-col gap-1.5">
        <ui.Meter label="Risk score" value={risk_score} max={10} colour={ui.colourOfRisk(risk_level)} />
        {sentenceCase(risk_level)}, of 10
      </span>
    );
  return (
    <ui.StatGrid>
      <ui.StatTile label="Active Scans" icon={Radar} value={active_scans} note="Running or queued" />
      <ui.StatTile
        label="Critical Vulnerabilities"
        icon={OctagonAlert}
        {...findingsFigure({ risk_score }, critical_vulnerabilities, 'Still open')}
      />
      <ui.StatTile label="Total Assets" icon={Server} value={total_assets} />
      <ui.StatTile label="Risk Score" icon={Gauge} value={risk_score?.toFixed(1) ?? '–'} note={risk} />
    </ui.StatGrid>
  );
}

function AssetActions(): ReactNode {
  const [chosen, choose] = useState<(typeof ACTIONS)[number]>();
  const obstacle = useProject().project.can_change ? undefined : 'Read-only';
  return (
    <ui.Card title="Quick Actions">
      <div className="grid gap-3 sm:grid-cols-3">
        {ACTIONS.map((action) => (
          <ui.ActionTile key={action.name} {...action} obstacle={obstacle} to={() => choose(action)} />
        ))}
      </div>
      {chosen && <chosen.Form onClose={() => choose(undefined)} />}
    </ui.Card>
  );
}

export function EnterpriseOverview({ statistics }: { statistics: Statistics }): ReactNode {
  return (
    <div className="flex flex-col gap-4">
      <Figures {...statistics} />
      <nav aria-label="Estate" className="grid gap-3 *:bg-surface sm:grid-cols-2 lg:gap-4 xl:grid-cols-4">
        {PLACES.map((place) => (
          <ui.ActionTile key={place.to} {...place} />
        ))}
      </nav>
      {statistics.total_findings > 0 && (
        <div className="grid gap-4 lg:grid-cols-3">
          <RiskTrendCard />
          <SeverityCard statistics={statistics} />
        </div>
      )}
      <AssetActions />
      <div className="grid items-start gap-4 lg:grid-cols-2">
        <div className="flex min-w-0 flex-col gap-4">
          <FindingsSummary />
          <SiemSummary />
        </div>
        <div className="flex min-w-0 flex-col gap-4">
          <AssetsSummary />
          <RecentActivity />
        </div>
      </div>
      <SecurityPanel />
    </div>
  );
}
