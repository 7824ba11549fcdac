import { isModerator } from '../../../core/shared/contracts/index.js';
import { useSignedIn } from '../../session/guards.js';
import { useProject } from '../projects/current-project.js';

/** A team's Auditor only reads. The server enforces that; this hides the buttons that it would refuse. */
export function useMayTriage(): boolean {
  const { account } = useSignedIn();
  return useProject().project.can_change || isModerator(account.role);
}
