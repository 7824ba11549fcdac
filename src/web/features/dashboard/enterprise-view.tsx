import type { ReactNode } from 'react';
import type { Statistics } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { EnterpriseOverview } from '../enterprise/overview.js';
import { DashboardFrame } from './professional-view.js';

const ScanOverviewTab = ui.onDemand(
  async () => (await import('../enterprise/scan-overview.js')).ScanOverviewTab,
);
const ComplianceTab = ui.onDemand(
  async () => (await import('../compliance/compliance-tab.js')).ComplianceTab,
);
const SiemTab = ui.onDemand(async () => (await import('../destinations/siem-tab.js')).SiemTab);
const AdvancedSettings = ui.onDemand(
  async () => (await import('../enterprise/advanced-settings.js')).AdvancedSettings,
);

export default function EnterpriseView({ statistics }: { statistics: Statistics }): ReactNode {
  const tabs: ui.Tab[] = [
    {
      id: 'overview',
      label: 'Dashboard Overview',
      shortLabel: 'Overview',
      content: <EnterpriseOverview statistics={statistics} />,
    },
    {
      id: 'scans',
      label: 'Scan Overview',
      shortLabel: 'Scans',
      content: <ScanOverviewTab statistics={statistics} />,
    },
    { id: 'compliance', label: 'Compliance', content: <ComplianceTab /> },
    { id: 'siem', label: 'SIEM Integration', shortLabel: 'SIEM', content: <SiemTab /> },
    { id: 'settings', label: 'Advanced Settings', shortLabel: 'Settings', content: <AdvancedSettings /> },
  ];
  return (
    <DashboardFrame title="Enterprise Dashboard">
      <ui.Tabs label="Enterprise dashboard" tabs={tabs} phoneColumns={3} />
    </DashboardFrame>
  );
}
