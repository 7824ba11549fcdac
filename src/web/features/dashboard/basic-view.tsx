import { Bug, CalendarClock, Gauge, Radar } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber } from '../../../core/shared/catalogue/units.js';
import type { Statistics } from '../../../core/shared/contracts/index.js';
import { ButtonLink } from '../../components/button.js';
import { Card, StatGrid, StatTile } from '../../components/card.js';
import { FeatureList } from '../../components/feature-list.js';
import { LogoMark } from '../../components/logo.js';
import { Page } from '../../components/page.js';
import { useSignedIn } from '../../session/guards.js';
import { formatDay } from '../../support/format.js';
import { SecurityPanel } from '../account/security-panel.js';
import { useProject } from '../projects/current-project.js';
import { PracticeButton } from '../scan-start/practice-button.js';
import { RecentFindings } from './recent-findings.js';
import { RecentScans } from './recent-scans.js';
import { ServiceGrid } from './service-grid.js';
import { TierButtons } from './tier-buttons.js';
import { featuresOf } from './tier-features.js';

function Banner(): ReactNode {
  const tier = useSignedIn().account.subscription_tier;
  return (
    <div className="flex flex-wrap items-center gap-4 rounded-xl border border-accent/25 bg-accent-soft p-4">
      <LogoMark className="size-9 max-sm:hidden" />
      <div className="min-w-0 flex-1 basis-64">
        <p className="font-semibold">You are on the {tier} tier</p>
        <p className="text-muted text-sm">
          Professional adds vulnerability scanning, script analysis and ranked recommendations.
        </p>
      </div>
      <div className="flex flex-wrap gap-2">
        <PracticeButton />
        <ButtonLink to="/#pricing" variant="primary">
          {tier === 'Free' ? 'Upgrade Now' : 'Upgrade to Pro'}
        </ButtonLink>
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
    <Page
      title={`${tier} Dashboard`}
      description={project.description || `Project ${project.name}`}
      actions={<TierButtons />}
    >
      <Banner />
      <StatGrid>
        <StatTile
          label="Scans Used"
          icon={Gauge}
          value={`${usage.used}/${formatNumber(limit)}`}
          note="Each target counts as one"
        />
        <StatTile
          label="Scans Left"
          icon={CalendarClock}
          value={Math.max(limit - usage.used, 0)}
          note={`Resets on ${formatDay(usage.resets_at)}`}
        />
        <StatTile label="Total Scans" icon={Radar} value={statistics.total_scans} note="In this project" />
        <StatTile
          label="Open Findings"
          icon={Bug}
          value={statistics.open_findings}
          note={`${formatNumber(statistics.critical_vulnerabilities)} critical`}
        />
      </StatGrid>
      <ServiceGrid />
      <div className="grid gap-4 lg:grid-cols-2">
        <RecentScans />
        <RecentFindings />
        <Card title={`Included in ${tier}`}>
          <FeatureList features={featuresOf(tier)} />
        </Card>
        <SecurityPanel />
      </div>
    </Page>
  );
}
