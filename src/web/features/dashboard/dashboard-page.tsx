import { lazy, type ReactNode } from 'react';
import { tierAllows } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { RouteLoading } from '../../session/guards.js';
import { EditedDashboard } from '../content/edited-dashboard.js';
import { useProject } from '../projects/current-project.js';
import { useLiveStatistics } from '../statistics/use-statistics.js';
import { BasicView } from './basic-view.js';
import { ProfessionalView } from './professional-view.js';

const TeamView = lazy(() => import('./team-view.js'));
const EnterpriseView = lazy(() => import('./enterprise-view.js'));

function ProjectDashboard(): ReactNode {
  const { tier } = useProject().project;
  const { data, error, refetch } = useLiveStatistics();
  if (error)
    return <ui.ErrorState title="Could not load your dashboard" error={error} onRetry={() => refetch()} />;
  if (!data) return <RouteLoading />;
  if (tier === 'Enterprise') return <EnterpriseView statistics={data} />;
  if (tier === 'Team') return <TeamView statistics={data} />;
  const View = tierAllows(tier, 'Professional') ? ProfessionalView : BasicView;
  return <View statistics={data} />;
}

export default function DashboardPage(): ReactNode {
  return (
    <EditedDashboard>
      <ProjectDashboard key={useProject().project.id} />
    </EditedDashboard>
  );
}
