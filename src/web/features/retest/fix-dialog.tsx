import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { plural } from '../../../core/shared/catalogue/units.js';
import type { Recommendation } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { withDots } from '../../support/format.js';
import { toast } from '../../support/toast.js';
import { FixSteps } from './fix-steps.js';
import { RetestResult, VERDICTS } from './retest-result.js';
import { startRetest, useRetest } from './use-retest.js';

const HEADLINES = { ...VERDICTS, fixed: 'Fix Completed', still_there: 'Not fixed yet' };

interface FixDialogProps {
  recommendation: Pick<Recommendation, 'action' | 'place' | 'stack' | 'steps'>;
  /** The recommendation's findings that a retest must show to be fixed. */
  findings: string[];
  canRetest: boolean;
  onClose: () => void;
}

export function FixDialog({ recommendation, findings, canRetest, onClose }: FixDialogProps): ReactNode {
  const { action, place, stack, steps } = recommendation;
  const [state, run] = useRetest({
    start: () => startRetest(findings),
    startsAtOnce: false,
    onVerdict: (verdict) => verdict === 'fixed' && toast({ title: 'Fix verified', text: action }),
  });
  const isFixed = state.phase === 'done' && state.verdict === 'fixed';
  const where = withDots(place, stack.length > 0 && `written for ${stack.join(', ')}`);
  return (
    <ui.Dialog shape="lg" title={`Fix: ${action}`} description={where} onClose={onClose}>
      <div className="flex flex-col gap-4">
        {steps.length > 0 ? (
          <FixSteps steps={steps} />
        ) : (
          <p className="text-sm">This finding calls for no fix.</p>
        )}
        {canRetest && state.phase === 'idle' && (
          <p className="text-muted text-sm">
            Parapet changes nothing on the target. Once you have made the change, verify it: that retests{' '}
            {plural(findings.length, 'finding')}.
          </p>
        )}
        <RetestResult state={state} headlines={HEADLINES} />
        <ui.DialogActions>
          <ui.Button variant={isFixed ? 'primary' : 'secondary'} onClick={onClose}>
            Done
          </ui.Button>
          {canRetest && !isFixed && (
            <ui.Button variant="primary" icon={RefreshCw} busy={state.phase === 'running'} onClick={run}>
              Verify Fix
            </ui.Button>
          )}
        </ui.DialogActions>
      </div>
    </ui.Dialog>
  );
}
