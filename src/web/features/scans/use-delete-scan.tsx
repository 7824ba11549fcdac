import { type ReactNode, useState } from 'react';
import { isActive, LIMITS, type ScanEntry } from '../../../core/shared/contracts/index.js';
import { useAction } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { readStored, store } from '../../support/storage.js';
import { toast } from '../../support/toast.js';
import { nameOfScan } from './names.js';

const SKIP_KEY = 'skipDeleteConfirmation';
const RESTORE_HINT = `It can be restored from the deleted scans for ${LIMITS.daysBeforePurge} days.`;

/** The caller renders `confirmation`. */
export function useDeleteScan(
  scan: ScanEntry,
  onDeleted?: () => void,
): { ask: () => void; confirmation: ReactNode } {
  const [isAsking, setAsking] = useState(false);
  const [isLastTime, setLastTime] = useState(false);
  const { mutate, isPending } = useAction('deleteScan', {
    refreshes: ['listScans', 'listProjects'],
    failure: 'Delete Failed',
    onSuccess: () => {
      toast({ title: 'Scan Deleted', text: `The scan and its results are hidden. ${RESTORE_HINT}` });
      setAsking(false);
      onDeleted?.();
    },
  });
  const remove = (): void => {
    if (isLastTime) store(SKIP_KEY, 'true');
    mutate({ id: scan.id });
  };
  const fate = isActive(scan.status) ? 'is cancelled, and hidden' : 'is hidden';
  const confirmation = isAsking && (
    <ui.ConfirmDialog
      title="Delete this scan?"
      description={`The scan of ${nameOfScan(scan)} ${fate} with the findings that only it saw. ${RESTORE_HINT}`}
      action="Delete Scan"
      busy={isPending}
      onConfirm={remove}
      onClose={() => setAsking(false)}
    >
      <ui.Checkbox
        label="Don't remind me again"
        checked={isLastTime}
        onCheckedChange={() => setLastTime(!isLastTime)}
      />
    </ui.ConfirmDialog>
  );
  return { ask: () => (readStored(SKIP_KEY) === 'true' ? remove() : setAsking(true)), confirmation };
}
