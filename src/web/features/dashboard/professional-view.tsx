import { Activity, Bug, CircleCheck, Plus, Radar } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber } from '../../../core/shared/catalogue/units.js';
import type { Statistics } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { SecurityPanel } from '../account/security-panel.js';
import { useProject } from '../projects/current-project.js';
import { QuickActions } from '../scan-start/quick-actions.js';
import { SeverityCard, TopChecksCard, TrendCard } from '../statistics/charts.js';
import { findingsFigure } from '../statistics/findings-figure.js';
import { RecentFindings } from './recent-findings.js';
import { RecentScans } from './recent-scans.js';
import { TierButtons } from './tier-buttons.js';

const Automation = ui.onDemand(async () => (await import('../schedules/automation.js')).Automation);

function Figures({ statistics }: { statistics: Statistics }): ReactNode {
  const { total_scans, last_scan_at, success_rate, completed_scans, active_scans } = statistics;
  const { total_findings, open_findings, critical_vulnerabilities } = statistics;
  return (
    <ui.StatGrid>
      <ui.StatTile
        label="Total Scans"
        icon={Radar}
        value={total_scans}
        note={
          last_scan_at ? (
            <>
              Last one <ui.TimeAgo at={last_scan_at} />
            </>
          ) : (
            'None yet'
          )
        }
      />
      <ui.StatTile
        label="Success Rate"
        icon={CircleCheck}
        value={success_rate === null ? '–' : `${success_rate}%`}
        note={`${formatNumber(completed_scans)} of ${formatNumber(total_scans)} completed`}
      />
      <ui.StatTile
        label="Total Findings"
        icon={Bug}
        {...findingsFigure(
          statistics,
          total_findings,
          `${formatNumber(open_findings)} open, ${formatNumber(critical_vulnerabilities)} critical`,
        )}
      />
      <ui.StatTile label="Active Scans" icon={Activity} value={active_scans} note="Running or queued" />
    </ui.StatGrid>
  );
}

export function ProjectOverview({ statistics }: { statistics: Statistics }): ReactNode {
  const hasFindings = statistics.total_findings > 0;
  return (
    <>
      <Figures statistics={statistics} />
      {hasFindings && (
        <div className="grid gap-4 lg:grid-cols-3">
          <TrendCard />
          <SeverityCard statistics={statistics} />
        </div>
      )}
      <QuickActions />
      <div className="grid gap-4 lg:grid-cols-2">
        <div className="grid min-w-0 gap-4">
          <RecentScans />
          {hasFindings && <TopChecksCard />}
        </div>
        <RecentFindings />
      </div>
      <SecurityPanel />
    </>
  );
}

/** The heading and actions of the dashboards from Professional up. */
export function DashboardFrame({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const { project } = useProject();
  const actions = (
    <>
      <TierButtons />
      <ui.ButtonLink to="/scan" variant="primary" icon={Plus}>
        New Scan
      </ui.ButtonLink>
    </>
  );
  return (
    <ui.Page title={title} description={project.description || `Project ${project.name}`} actions={actions}>
      {children}
    </ui.Page>
  );
}

export function ProfessionalView({ statistics }: { statistics: Statistics }): ReactNode {
  return (
    <DashboardFrame title="Security Dashboard">
      <ProjectOverview statistics={statistics} />
      <Automation />
    </DashboardFrame>
  );
}
