import type { ReactNode } from 'react';
import type { Statistics } from '../../../core/contracts/index.js';
import { type Tab, Tabs } from '../../components/tabs.js';
import { DashboardFrame, ProjectOverview } from '../dashboard/professional-view.js';

function AdvancedSettings(): ReactNode {
  return <div className="grid gap-4"></div>;
}

export default function EnterpriseView({ statistics }: { statistics: Statistics }): ReactNode {
  const overview = (
    <div className="grid gap-6">
      <ProjectOverview statistics={statistics} />
    </div>
  );
  const tabs: Tab[] = [
    { id: 'overview', label: 'Dashboard Overview', shortLabel: 'Overview', content: overview },

    { id: 'compliance', label: 'Compliance', content: null },

    { id: 'siem', label: 'SIEM Integration', shortLabel: 'SIEM', content: null },

    { id: 'settings', label: 'Advanced Settings', shortLabel: 'Settings', content: <AdvancedSettings /> },
  ];
  return (
    <DashboardFrame title="Security Dashboard">
      <Tabs label="Enterprise dashboard" tabs={tabs} phoneColumns={3} />
    </DashboardFrame>
  );
}
