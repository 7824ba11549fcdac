import { Bug, CalendarClock, Gauge, Radar } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber } from '../../../core/shared/catalogue/units.js';
import type { Statistics } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { useSignedIn } from '../../session/guards.js';
import { formatDay } from '../../support/format.js';
import { SecurityPanel } from '../account/security-panel.js';
import { useProject } from '../projects/current-project.js';
import { AllowListNotice } from '../scan-start/allow-list-notice.js';
import { PracticeButton } from '../scan-start/practice-button.js';
import { findingsFigure } from '../statistics/findings-figure.js';
import { RecentFindings } from './recent-findings.js';
import { RecentScans } from './recent-scans.js';
import { ServiceGrid } from './service-grid.js';
import { TierButtons } from './tier-buttons.js';
import { featuresOf } from './tier-features.js';

function Banner(): ReactNode {
  const tier = useSignedIn().account.subscription_tier;
  return (
    <div className="flex flex-wrap items-center gap-4 rounded-xl border border-accent/25 bg-accent-soft p-4">
      <ui.LogoMark className="size-9 max-sm:hidden" />
      <div className="min-w-0 flex-1 basis-64">
        <p className="font-semibold">You are on the {tier} tier</p>
        <p className="text-muted text-sm">
          Professional adds vulnerability scanning, script analysis and ranked recommendations.
        </p>
      </div>
      <div className="flex flex-wrap gap-2">
        <PracticeButton />
        <ui.ButtonLink to="/#pricing" variant="primary">
          {tier === 'Free' ? 'Upgrade Now' : 'Upgrade to Pro'}
        </ui.ButtonLink>
      </div>
    </div>
  );
}

/** The dashboard of the Free and Starter tiers. */
export function BasicView({ statistics }: { statistics: Statistics }): ReactNode {
  const { account } = useSignedIn();
  const { project } = useProject();
  const { subscription_tier: tier, usage } = account;
  const limit = usage.limit ?? Number.POSITIVE_INFINITY;
  return (
    <ui.Page
      title={`${tier} Dashboard`}
      description={project.description || `Project ${project.name}`}
      actions={<TierButtons />}
    >
      <AllowListNotice />
      <Banner />
      <ui.StatGrid>
        <ui.StatTile
          label="Scans Used"
          icon={Gauge}
          value={`${usage.used}/${formatNumber(limit)}`}
          note="Each target counts as one"
        />
        <ui.StatTile
          label="Scans Left"
          icon={CalendarClock}
          value={Math.max(limit - usage.used, 0)}
          note={`Resets on ${formatDay(usage.resets_at)}`}
        />
        <ui.StatTile label="Total Scans" icon={Radar} value={statistics.total_scans} note="In this project" />
        <ui.StatTile
          label="Open Findings"
          icon={Bug}
          {...findingsFigure(
            statistics,
            statistics.open_findings,
            `${formatNumber(statistics.critical_vulnerabilities)} critical`,
          )}
        />
      </ui.StatGrid>
      <ServiceGrid />
      <div className="grid gap-4 lg:grid-cols-2">
        <RecentScans />
        <RecentFindings />
        <ui.Card title={`Included in ${tier}`}>
          <ui.FeatureList features={featuresOf(tier)} />
        </ui.Card>
        <SecurityPanel />
      </div>
    </ui.Page>
  );
}
