import { Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  isActive,
  type ScanEntry,
  type ScanOverview,
  STEP_CATALOGUE,
  tierAllows,
  tierMessage,
} from '../../../core/shared/contracts/index.js';
import { Button, ButtonLink } from '../../components/button.js';
import { Card } from '../../components/card.js';
import { EmptyState } from '../../components/states.js';
import { useProject } from '../projects/current-project.js';
import { useAddSteps } from '../scans/use-add-steps.js';
import { whyInconclusive } from './outcome.js';

interface NoAnalysisProps {
  scan: ScanEntry;
  overview: ScanOverview;
  canChange: boolean;
}

export function NoAnalysis({ scan, overview, canChange }: NoAnalysisProps): ReactNode {
  const { tier } = useProject().project;
  const addSteps = useAddSteps();
  const { name, tierRequired } = STEP_CATALOGUE.ai;
  const isAddable =
    canChange && scan.kind === 'scan' && !isActive(scan.status) && !scan.steps.some(({ id }) => id === 'ai');
  const isLocked = isAddable && !tierAllows(tier, tierRequired);
  const reasons = [
    whyInconclusive(overview, 'ai') ?? 'There was nothing to analyse.',
    isLocked && tierMessage(tierRequired).text,
  ];
  return (
    <Card flush>
      <EmptyState icon={Sparkles} title="No analysis" text={reasons.filter(Boolean).join(' ')}>
        {isLocked && (
          <ButtonLink to="/#pricing" variant="primary">
            Upgrade
          </ButtonLink>
        )}
        {isAddable && !isLocked && (
          <Button
            variant="primary"
            busy={addSteps.isPending}
            onClick={() => addSteps.start({ id: scan.id, steps: ['ai'] })}
          >
            Run {name}
          </Button>
        )}
      </EmptyState>
      {addSteps.confirmation}
    </Card>
  );
}
