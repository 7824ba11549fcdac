import { type ReactNode, useMemo } from 'react';
import { useSearchParams } from 'react-router-dom';
import { useCall } from '../../api/hooks.js';
import { Alert } from '../../components/alert.js';
import { TierBadge } from '../../components/badge.js';
import { BackToDashboard, Page } from '../../components/page.js';
import { Loaded } from '../../components/states.js';
import { useProject } from '../projects/current-project.js';
import { ScanForm } from './scan-form.js';
import { stepsAskedIn } from './steps.js';

export default function ScanPage(): ReactNode {
  const { project } = useProject();
  const [query] = useSearchParams();
  const asked = useMemo(() => stepsAskedIn(query), [query]);
  // A list from before a change of tier would choose the wrong steps, and a failed reload would clear the form.
  const catalogue = useCall('listSteps', { project: project.id }, { gcTime: 0, refetchOnWindowFocus: false });
  return (
    <Page
      title="New Scan"
      badge={<TierBadge tier={project.tier} />}
      description="Scan only what you own or have permission to test."
      actions={<BackToDashboard />}
    >
      {!project.can_change && (
        <Alert tone="warning" title={`You cannot scan in “${project.name}”`}>
          You only read here. Switch to a project of your own.
        </Alert>
      )}
      <Loaded query={catalogue} what="the steps" rows={8}>
        {({ steps }) => <ScanForm key={asked.join()} offers={steps} asked={asked} />}
      </Loaded>
    </Page>
  );
}
