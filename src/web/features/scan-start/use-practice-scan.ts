import { useNavigate } from 'react-router-dom';
import { useAction } from '../../api/hooks.js';
import { useSession } from '../../session/session.js';
import { toast } from '../../support/toast.js';
import { rememberProject } from '../projects/remembered-project.js';

/** Scans the server's practice site, and opens the monitor on it. */
export function usePracticeScan(): { start: () => void; isPending: boolean } {
  const navigate = useNavigate();
  const { account } = useSession();
  const { mutate, isPending } = useAction('startPracticeScan', {
    refreshes: ['listProjects'],
    failure: 'Scan Failed',
    onSuccess: ({ id, project_id, target, steps }) => {
      if (account) rememberProject(account.id, project_id);
      toast({ title: 'Scan Started', text: `Started scan for ${target} with ${steps.length} steps` });
      void navigate(`/scanner?scan=${id}`);
    },
  });
  return { start: () => mutate({}), isPending };
}
