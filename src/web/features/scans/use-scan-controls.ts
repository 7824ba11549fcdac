import { useNavigate } from 'react-router-dom';
import type { CallName } from '../../../core/shared/contracts/index.js';
import { useAction } from '../../api/hooks.js';
import { toast } from '../../support/toast.js';
import { nameOfScan } from './names.js';

const SCAN_CALLS: CallName[] = ['getScan', 'listScans', 'listActiveScans'];

type Action<Name extends CallName> = ReturnType<typeof useAction<Name>>;

interface ScanControls {
  cancel: Action<'cancelScan'>;
  resume: Action<'resumeScan'>;
  restore: Action<'restoreScan'>;
}

export function useScanControls(): ScanControls {
  const navigate = useNavigate();
  return {
    cancel: useAction('cancelScan', {
      refreshes: SCAN_CALLS,
      failure: 'Cancel Failed',
      onSuccess: ({ status }) =>
        toast(
          status === 'cancelled'
            ? { title: 'Scan Cancelled', text: 'What it found so far is kept.' }
            : { title: 'Scan Ended', text: 'It was over before it could be cancelled.' },
        ),
    }),
    resume: useAction('resumeScan', {
      refreshes: ['getScan'],
      failure: 'Scan Failed',
      onSuccess: (scan) => {
        toast({ title: 'Scan Resumed', text: `Going on with ${nameOfScan(scan)}` });
        void navigate(`/scanner?scan=${scan.id}`);
      },
    }),
    restore: useAction('restoreScan', {
      refreshes: [...SCAN_CALLS, 'listProjects'],
      failure: 'Restore Failed',
      onSuccess: () => toast({ title: 'Scan Restored', text: 'The scan and its results are back.' }),
    }),
  };
}
