import type { ReactNode } from 'react';
import type { Statistics } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { TeamPanel } from '../team/team-panel.js';
import { DashboardFrame, ProjectOverview } from './professional-view.js';

const Automation = ui.onDemand(async () => (await import('../schedules/automation.js')).Automation);

export default function TeamView({ statistics }: { statistics: Statistics }): ReactNode {
  return (
    <DashboardFrame title="Team Dashboard">
      <TeamPanel />
      <ProjectOverview statistics={statistics} />
      <Automation />
    </DashboardFrame>
  );
}
