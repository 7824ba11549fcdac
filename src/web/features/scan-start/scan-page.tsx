import { type ReactNode, useMemo } from 'react';
import { useSearchParams } from 'react-router-dom';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { useProject } from '../projects/current-project.js';
import { AllowListNotice } from './allow-list-notice.js';
import { PracticeButton } from './practice-button.js';
import { ScanForm } from './scan-form.js';
import { stepsAskedIn } from './steps.js';

export default function ScanPage(): ReactNode {
  const { project } = useProject();
  const [query] = useSearchParams();
  const asked = useMemo(() => stepsAskedIn(query), [query]);
  // A list from before a change of tier would choose the wrong steps.
  const catalogue = useCall('listSteps', { project: project.id }, { gcTime: 0 });
  return (
    <ui.Page
      title="New Scan"
      badge={<ui.TierBadge tier={project.tier} />}
      description="Scan only what you own or have permission to test."
      actions={<ui.BackToDashboard />}
    >
      {!project.can_change && (
        <ui.Alert tone="warning" title={`You cannot scan in “${project.name}”`}>
          You only read here. Switch to a project of your own.
        </ui.Alert>
      )}
      <AllowListNotice>
        <PracticeButton />
      </AllowListNotice>
      <ui.Loaded query={catalogue} what="the steps" rows={8}>
        {({ steps }) => <ScanForm key={asked.join()} offers={steps} asked={asked} />}
      </ui.Loaded>
    </ui.Page>
  );
}
