import { plural } from '../../../core/shared/catalogue/units.js';
import { useRefresh } from '../../api/hooks.js';
import { toast, toastError } from '../../support/toast.js';
import { type AuthorizedAction, useAuthorizedAction } from './use-authorized-action.js';
import { useOpenMonitor } from './use-open-monitor.js';

/** Starts a scan and opens the monitor on it. `title` names the scan in the toast. */
export function useStartScan(title?: string, onStarted?: () => void): AuthorizedAction<'startScan'> {
  const [openMonitor, isOpening] = useOpenMonitor();
  const refresh = useRefresh();
  const action = useAuthorizedAction('startScan', {
    onSuccess: ({ id, target, steps }) => {
      void refresh('getAccount', 'listProjects');
      const text = title
        ? `Started ${title} for ${target}`
        : `Started scan for ${target} with ${plural(steps.length, 'step')}`;
      toast({ title: 'Scan Started', text });
      onStarted?.();
      openMonitor(id);
    },
    onRefusal: (refusal) => toastError('Scan Failed', refusal, 'Failed to start scan'),
  });
  return { ...action, isPending: action.isPending || isOpening };
}
