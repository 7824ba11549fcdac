import { FlaskConical, Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { FindingDetail } from '../../../core/shared/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { FixDialog } from '../retest/fix-dialog.js';
import { PocDialog } from '../retest/poc-dialog.js';

interface ProofAndFixProps {
  finding: FindingDetail;
  canRetest: boolean;
}

function FindingFix({ finding, canRetest, onClose }: ProofAndFixProps & { onClose: () => void }): ReactNode {
  const { id, title, location, remediation, step } = finding;
  const assessment = useCall('assessFinding', { id });
  if (!assessment.data) {
    return (
      <ui.Dialog shape="lg" title="Fix" onClose={onClose}>
        <ui.Loaded query={assessment} what="the fix">
          {() => null}
        </ui.Loaded>
      </ui.Dialog>
    );
  }
  const advice = { action: title, place: location, stack: [], steps: remediation ? [remediation] : [] };
  return (
    <FixDialog
      recommendation={assessment.data.fix ?? advice}
      findings={[id]}
      canRetest={canRetest && step !== null}
      onClose={onClose}
    />
  );
}

/** The buttons that replay a finding's proof, and that show its fix and verify it. */
export function ProofAndFix({ finding, canRetest }: ProofAndFixProps): ReactNode {
  const [opened, setOpened] = useState<'poc' | 'fix'>();
  const close = (): void => setOpened(undefined);
  return (
    <>
      {canRetest && (
        <ui.Button icon={FlaskConical} onClick={() => setOpened('poc')}>
          PoC
        </ui.Button>
      )}
      <ui.Button icon={Wrench} onClick={() => setOpened('fix')}>
        Fix Issue
      </ui.Button>
      {opened === 'poc' && <PocDialog project={finding.project_id} findingId={finding.id} onClose={close} />}
      {opened === 'fix' && <FindingFix finding={finding} canRetest={canRetest} onClose={close} />}
    </>
  );
}
