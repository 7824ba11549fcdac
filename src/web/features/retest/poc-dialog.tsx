import { type ReactNode, useState } from 'react';
import { type Finding, POC_OUTCOMES } from '../../../core/shared/contracts/index.js';
import { call } from '../../api/client.js';
import * as ui from '../../components/index.js';
import { toast, toastError } from '../../support/toast.js';
import { EvidenceView } from '../evidence/evidence.js';
import { RetestResult } from './retest-result.js';
import { useRetest } from './use-retest.js';

interface PocDialogProps {
  project: string;
  findingId: string;
  /** Also says in a toast whether the proof could be fetched. */
  announces?: boolean;
  onClose: () => void;
}

export function PocDialog({ project, findingId, announces, onClose }: PocDialogProps): ReactNode {
  const [finding, setFinding] = useState<Finding>();
  const [state, run] = useRetest({
    startsAtOnce: true,
    async start() {
      const { vulnerability, scan_id } = await call('generatePoc', {
        vulnerability_id: findingId,
        wait: 0,
      }).catch((error: unknown) => {
        if (announces) toastError('Failed to generate PoC', error);
        throw error;
      });
      if (announces) toast({ title: `PoC generated for ${vulnerability.title}` });
      setFinding(vulnerability);
      return { project, findings: [findingId], scans: scan_id ? [scan_id] : [] };
    },
    onVerdict: (verdict) =>
      toast({ title: 'PoC Completed', text: POC_OUTCOMES[verdict], destructive: verdict !== 'fixed' }),
  });
  return (
    <ui.Dialog
      shape="lg"
      title={finding ? `Proof of Concept: ${finding.title}` : 'Proof of Concept'}
      description="The recorded, harmless probe is sent again. Nothing is exploited."
      onClose={onClose}
    >
      <div className="flex flex-col gap-4">
        <RetestResult state={state} headlines={POC_OUTCOMES} />
        {finding && (
          <ui.Section title="Recorded proof">
            <EvidenceView evidence={finding.evidence} subject={finding} />
          </ui.Section>
        )}
        <ui.DialogActions>
          <ui.Button disabled={state.phase === 'running' || state.phase === 'idle'} onClick={run}>
            Replay
          </ui.Button>
          <ui.Button variant="primary" onClick={onClose}>
            Done
          </ui.Button>
        </ui.DialogActions>
      </div>
    </ui.Dialog>
  );
}
