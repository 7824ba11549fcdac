import type { ReactNode } from 'react';
import { Page } from '../../components/page.js';
import { Tabs } from '../../components/tabs.js';
import { AccessSettings } from './access-settings.js';
import { AuditCard } from './audit-card.js';
import { UsersCard } from './users-card.js';

export default function AdminPage(): ReactNode {
  return (
    <Page title="Admin Panel" description="Who may use this server, what they may scan, and what they did.">
      <Tabs
        label="Administration"
        tabs={[
          { id: 'users', label: 'Users', content: <UsersCard /> },
          { id: 'access', label: 'Access', content: <AccessSettings /> },
          { id: 'audit', label: 'Audit log', content: <AuditCard /> },
        ]}
      />
    </Page>
  );
}
