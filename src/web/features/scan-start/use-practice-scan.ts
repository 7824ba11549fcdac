import { useAction } from '../../api/hooks.js';
import { useSession } from '../../session/session.js';
import { toast } from '../../support/toast.js';
import { rememberProject } from '../projects/remembered-project.js';
import { useOpenMonitor } from './use-open-monitor.js';

/** Scans the server's practice site, and opens the monitor on it. */
export function usePracticeScan(): { start: () => void; isPending: boolean } {
  const [openMonitor, isOpening] = useOpenMonitor();
  const { account } = useSession();
  const { mutate, isPending } = useAction('startPracticeScan', {
    refreshes: ['listProjects'],
    failure: 'Scan Failed',
    onSuccess: ({ id, project_id, target, steps }) => {
      if (account) rememberProject(account.id, project_id);
      toast({ title: 'Scan Started', text: `Started scan for ${target} with ${steps.length} steps` });
      openMonitor(id);
    },
  });
  return { start: () => mutate({}), isPending: isPending || isOpening };
}
