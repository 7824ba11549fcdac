import type { ReactNode } from 'react';
import { Page } from '../../components/page.js';
import { TeamPanel } from './team-panel.js';

export default function TeamPage(): ReactNode {
  return (
    <Page title="Team" description="Its members share its projects, and nobody else sees them.">
      <TeamPanel />
    </Page>
  );
}
