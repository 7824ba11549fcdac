import { useNavigate } from 'react-router-dom';
import { toast, toastError } from '../../support/toast.js';
import { type AuthorizedAction, useAuthorizedAction } from '../scan-start/use-authorized-action.js';
import { nameOfScan, namesOfSteps } from './names.js';

/** Adds steps to a scan and opens the monitor on it. */
export function useAddSteps(): AuthorizedAction<'addSteps'> {
  const navigate = useNavigate();
  return useAuthorizedAction('addSteps', {
    onSuccess: (scan, { steps }) => {
      const added = scan.steps.map(({ id }) => id).filter((id) => steps.includes(id));
      toast({ title: 'Scan Started', text: `Started ${namesOfSteps(added)} for ${nameOfScan(scan)}` });
      void navigate(`/scanner?scan=${scan.id}`);
    },
    onRefusal: (refusal) => toastError('Scan Failed', refusal),
  });
}
