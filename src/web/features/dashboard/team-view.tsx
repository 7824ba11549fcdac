import type { ReactNode } from 'react';
import type { Statistics } from '../../../core/shared/contracts/index.js';
import { onDemand } from '../../components/on-demand.js';
import { TeamPanel } from '../team/team-panel.js';
import { DashboardFrame, ProjectOverview } from './professional-view.js';

const Automation = onDemand(async () => (await import('../schedules/automation.js')).Automation);

export default function TeamView({ statistics }: { statistics: Statistics }): ReactNode {
  return (
    <DashboardFrame title="Team Dashboard">
      <TeamPanel />
      <ProjectOverview statistics={statistics} />
      <Automation />
    </DashboardFrame>
  );
}
