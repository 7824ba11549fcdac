import type { ReactNode } from 'react';
import { plural } from '../../../core/shared/catalogue/units.js';
import * as ui from '../../components/index.js';
import { RetestResult, VERDICTS } from './retest-result.js';
import { startRetest, useRetest } from './use-retest.js';

export function RetestDialog({ findings, onClose }: { findings: string[]; onClose: () => void }): ReactNode {
  const [state, run] = useRetest({ start: () => startRetest(findings), startsAtOnce: true });
  return (
    <ui.Dialog
      shape="lg"
      title={`Retest of ${plural(findings.length, 'finding')}`}
      description="The check that found each one runs again, in the same place. What it shows gone is resolved."
      onClose={onClose}
    >
      <div className="flex flex-col gap-3">
        <RetestResult state={state} headlines={VERDICTS} />
        <ui.DialogActions>
          <ui.Button disabled={state.phase === 'running' || state.phase === 'idle'} onClick={run}>
            Retest Again
          </ui.Button>
          <ui.Button variant="primary" onClick={onClose}>
            Done
          </ui.Button>
        </ui.DialogActions>
      </div>
    </ui.Dialog>
  );
}
