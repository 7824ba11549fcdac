import { type ReactNode, useState } from 'react';
import { SCAN_TYPE_IDS, SCAN_TYPES, type ScanEntry } from '../../../core/shared/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { SCAN_TYPE_LOOKS } from '../scan-start/quick-actions.js';
import { allowedOf, type StepOffer } from '../scan-start/steps.js';
import { useStartScan } from '../scan-start/use-start-scan.js';
import { nameOfScan, namesOfSteps } from './names.js';

interface QuickScanProps {
  scan: ScanEntry;
  offers: readonly StepOffer[];
  onClose: () => void;
}

/** A new scan of the same targets. */
export function QuickScanDialog({ scan, offers, onClose }: QuickScanProps): ReactNode {
  const types = SCAN_TYPE_IDS.map((id) => ({
    id,
    ...SCAN_TYPE_LOOKS[id],
    steps: allowedOf(offers, SCAN_TYPES[id]),
  }));
  const [chosenId, setChosenId] = useState(types.find(({ steps }) => steps.length > 0)?.id);
  const chosen = types.find(({ id }) => id === chosenId);
  const { start, isPending, confirmation } = useStartScan(chosen?.name);
  const overview = useCall('getScanOverview', { id: scan.id });
  const scope = overview.data?.scope;
  const submit = (): void =>
    start({
      project: scan.project_id,
      targets: scan.targets,
      asset: scan.asset ?? undefined,
      steps: chosen?.steps,
      scope: scope?.included,
      exclude: scope?.excluded,
      ports: scope?.ports ?? undefined,
    });

  return (
    <ui.Dialog
      shape="md"
      title="Quick Scan"
      description={`Every step that can be added has run. Start a new scan of ${nameOfScan(scan)} instead: it keeps the scope and the exclusions, but not the sign-in, rate or other options.`}
      locked={isPending}
      onClose={onClose}
    >
      <div className="flex flex-col gap-2">
        <ui.Loaded query={overview} what="the scan's scope">
          {() =>
            types.map(({ id, name, steps }) => (
              <label
                key={id}
                className="flex cursor-pointer gap-2.5 rounded-lg border p-3 text-sm has-disabled:cursor-not-allowed has-checked:border-accent has-disabled:bg-canvas"
              >
                <input
                  type="radio"
                  name="type"
                  className="mt-0.5 size-4 shrink-0 accent-accent"
                  disabled={steps.length === 0}
                  checked={id === chosenId}
                  onChange={() => setChosenId(id)}
                />
                <span>
                  <span className="block font-medium">{name}</span>
                  <span className="text-muted">
                    {namesOfSteps(steps) || 'None of its steps is available'}
                  </span>
                </span>
              </label>
            ))
          }
        </ui.Loaded>
        <ui.DialogActions>
          <ui.Button disabled={isPending} onClick={onClose}>
            Cancel
          </ui.Button>
          <ui.Button variant="primary" disabled={!chosen || !scope} busy={isPending} onClick={submit}>
            {isPending ? 'Starting Scan...' : 'Start Scan'}
          </ui.Button>
        </ui.DialogActions>
      </div>
      {confirmation}
    </ui.Dialog>
  );
}
