import type { ReactNode } from 'react';
import * as ui from '../../components/index.js';
import { TeamPanel } from './team-panel.js';

export default function TeamPage(): ReactNode {
  return (
    <ui.Page title="Team" description="Its members share its projects, and nobody else sees them.">
      <TeamPanel />
    </ui.Page>
  );
}
