import { type ReactNode, useState } from 'react';
import { NO_STEPS_TO_ADD, type ScanEntry, type StepId } from '../../../core/shared/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { StepList } from '../scan-start/step-list.js';
import { nameOfScan } from './names.js';
import { QuickScanDialog } from './quick-scan-dialog.js';
import { useAddSteps } from './use-add-steps.js';

const CANDIDATES: readonly StepId[] = [
  'passive_recon',
  'web_crawl',
  'port_scan',
  'ssl_analysis',
  'js_scan',
  'xss_scan',
  'vuln_scan',
];

export function AddStepsDialog({ scan, onClose }: { scan: ScanEntry; onClose: () => void }): ReactNode {
  const catalogue = useCall('listSteps', { project: scan.project_id });
  const addSteps = useAddSteps();
  const [steps, setSteps] = useState<StepId[]>([]);
  const offers = catalogue.data?.steps ?? [];
  const left = offers.filter(
    ({ id }) => CANDIDATES.includes(id) && !scan.steps.some((step) => step.id === id),
  );
  if (catalogue.data && left.length === 0)
    return <QuickScanDialog scan={scan} offers={offers} onClose={onClose} />;

  return (
    <ui.Dialog
      shape="md"
      title="Add Steps"
      description={`They run as part of the scan of ${nameOfScan(scan)}, with its scope and sign-in.`}
      locked={addSteps.isPending}
      unsaved={steps.length > 0}
      onClose={onClose}
    >
      <div className="flex flex-col gap-3">
        <ui.Loaded query={catalogue} what="the steps">
          {() => <StepList offers={left} chosen={steps} onChange={setSteps} />}
        </ui.Loaded>
        <ui.DialogActions>
          {steps.length === 0 && <p className="mr-auto self-center text-muted text-xs">{NO_STEPS_TO_ADD}</p>}
          <ui.Button disabled={addSteps.isPending} onClick={onClose}>
            Cancel
          </ui.Button>
          <ui.Button
            variant="primary"
            disabled={steps.length === 0}
            busy={addSteps.isPending}
            onClick={() => addSteps.start({ id: scan.id, steps })}
          >
            {addSteps.isPending ? 'Starting Scan...' : 'Run Steps'}
          </ui.Button>
        </ui.DialogActions>
      </div>
      {addSteps.confirmation}
    </ui.Dialog>
  );
}
