import type { ReactNode } from 'react';
import { plural } from '../../../core/shared/catalogue/units.js';
import { Button } from '../../components/button.js';
import { Dialog, DialogActions } from '../../components/dialog.js';
import { RetestResult, VERDICTS } from './retest-result.js';
import { startRetest, useRetest } from './use-retest.js';

export function RetestDialog({ findings, onClose }: { findings: string[]; onClose: () => void }): ReactNode {
  const [state, run] = useRetest({ start: () => startRetest(findings), startsAtOnce: true });
  return (
    <Dialog
      shape="lg"
      title={`Retest of ${plural(findings.length, 'finding')}`}
      description="The check that found each one runs again, in the same place. What it shows gone is resolved."
      onClose={onClose}
    >
      <div className="flex flex-col gap-3">
        <RetestResult state={state} headlines={VERDICTS} />
        <DialogActions>
          <Button disabled={state.phase === 'running' || state.phase === 'idle'} onClick={run}>
            Retest Again
          </Button>
          <Button variant="primary" onClick={onClose}>
            Done
          </Button>
        </DialogActions>
      </div>
    </Dialog>
  );
}
