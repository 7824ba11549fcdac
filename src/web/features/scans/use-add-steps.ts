import { toast, toastError } from '../../support/toast.js';
import { type AuthorizedAction, useAuthorizedAction } from '../scan-start/use-authorized-action.js';
import { useOpenMonitor } from '../scan-start/use-open-monitor.js';
import { nameOfScan, namesOfSteps } from './names.js';

/** Adds steps to a scan and opens the monitor on it. */
export function useAddSteps(): AuthorizedAction<'addSteps'> {
  const [openMonitor, isOpening] = useOpenMonitor();
  const action = useAuthorizedAction('addSteps', {
    onSuccess: (scan, { steps }) => {
      const added = scan.steps.map(({ id }) => id).filter((id) => steps.includes(id));
      toast({ title: 'Scan Started', text: `Started ${namesOfSteps(added)} for ${nameOfScan(scan)}` });
      openMonitor(scan.id);
    },
    onRefusal: (refusal) => toastError('Scan Failed', refusal),
  });
  return { ...action, isPending: action.isPending || isOpening };
}
