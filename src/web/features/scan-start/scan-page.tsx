import { ArrowLeft } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { useSearchParams } from 'react-router-dom';
import { useCall } from '../../api/hooks.js';
import { useSignedIn } from '../../app/guards.js';
import { Alert } from '../../components/alert.js';
import { TierBadge } from '../../components/badge.js';
import { ButtonLink } from '../../components/button.js';
import { Page } from '../../components/page.js';
import { Loaded } from '../../components/states.js';
import { useProject } from '../projects/current-project.js';
import { ScanForm } from './scan-form.js';
import { stepsAskedIn } from './steps.js';

export default function ScanPage(): ReactNode {
  const tier = useSignedIn().account.subscription_tier;
  const { project } = useProject();
  const [query] = useSearchParams();
  const asked = useMemo(() => stepsAskedIn(query), [query]);
  // A list from before a change of tier would choose the wrong steps, and a failed reload would clear the form.
  const catalogue = useCall('listSteps', {}, { gcTime: 0, refetchOnWindowFocus: false });
  const back = (
    <ButtonLink to="/dashboard" icon={ArrowLeft}>
      Back to Dashboard
    </ButtonLink>
  );
  return (
    <Page
      title="New Scan"
      badge={<TierBadge tier={tier} />}
      description="Scan only what you own or have permission to test."
      actions={back}
    >
      {!project.can_change && (
        <Alert tone="warning" title={`You cannot scan in “${project.name}”`}>
          A moderator reads and triages here. Switch to a project of your own.
        </Alert>
      )}
      <Loaded query={catalogue} what="the steps" rows={8}>
        {({ steps }) => <ScanForm key={asked.join()} offers={steps} asked={asked} />}
      </Loaded>
    </Page>
  );
}
