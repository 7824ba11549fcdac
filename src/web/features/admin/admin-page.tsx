import type { ReactNode } from 'react';
import * as ui from '../../components/index.js';
import { OverviewTab } from './overview-tab.js';

const SecurityTab = ui.onDemand(async () => (await import('./security-tab.js')).SecurityTab);
const UsersTab = ui.onDemand(async () => (await import('./users-tab.js')).UsersTab);
const PagesTab = ui.onDemand(async () => (await import('./pages/pages-tab.js')).PagesTab);
const SettingsTab = ui.onDemand(async () => (await import('./settings/settings-tab.js')).SettingsTab);

export default function AdminPage(): ReactNode {
  return (
    <ui.Page
      title="Admin Panel"
      description="Who may use this server, what they may scan, and what they did."
      actions={<ui.BackToDashboard />}
    >
      <ui.Tabs
        label="Administration"
        phoneColumns={3}
        tabs={[
          { id: 'overview', label: 'Overview', content: <OverviewTab /> },
          { id: 'security', label: 'Security', content: <SecurityTab /> },
          { id: 'users', label: 'Users', content: <UsersTab /> },
          { id: 'pages', label: 'Pages', content: <PagesTab /> },
          { id: 'settings', label: 'Settings', content: <SettingsTab /> },
        ]}
      />
    </ui.Page>
  );
}
