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
import * as ui from '../../components/index.js';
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
    <ui.Card flush>
      <ui.EmptyState icon={Sparkles} title="No analysis" text={reasons.filter(Boolean).join(' ')}>
        {isLocked && (
          <ui.ButtonLink to="/#pricing" variant="primary">
            Upgrade
          </ui.ButtonLink>
        )}
        {isAddable && !isLocked && (
          <ui.Button
            variant="primary"
            busy={addSteps.isPending}
            onClick={() => addSteps.start({ id: scan.id, steps: ['ai'] })}
          >
            Run {name}
          </ui.Button>
        )}
      </ui.EmptyState>
      {addSteps.confirmation}
    </ui.Card>
  );
}
