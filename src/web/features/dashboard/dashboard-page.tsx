import { lazy, type ReactNode } from 'react';
import { tierAllows } from '../../../core/shared/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { RouteLoading } from '../../session/guards.js';
import { isOutage } from '../../support/errors.js';
import { EditedDashboard } from '../content/edited-dashboard.js';
import { useProject } from '../projects/current-project.js';
import { BasicView } from './basic-view.js';
import { ProfessionalView } from './professional-view.js';

const TeamView = lazy(() => import('./team-view.js'));
const EnterpriseView = lazy(() => import('./enterprise-view.js'));

function ProjectDashboard(): ReactNode {
  const { id, tier } = useProject().project;
  const { data, error, refetch } = useCall('getStatistics', { project: id });
  if (error && !(data && isOutage(error)))
    return <ui.ErrorState title="Could not load your dashboard" error={error} onRetry={() => refetch()} />;
  if (!data) return <RouteLoading />;
  const View =
    tier === 'Enterprise'
      ? EnterpriseView
      : tier === 'Team'
        ? TeamView
        : tierAllows(tier, 'Professional')
          ? ProfessionalView
          : BasicView;
  return (
    <>
      {error && <ui.RefreshFailure error={error} onRetry={() => refetch()} />}
      <View statistics={data} />
    </>
  );
}

export default function DashboardPage(): ReactNode {
  return (
    <EditedDashboard>
      <ProjectDashboard key={useProject().project.id} />
    </EditedDashboard>
  );
}
