import type { UseQueryResult } from '@tanstack/react-query';
import { isActive, type ScanEntry } from '../../../core/shared/contracts/index.js';
import { POLL_MS, useCall } from '../../api/hooks.js';

/** A scan's entry, kept fresh for as long as it runs. */
export function useScan(id: string): UseQueryResult<ScanEntry> {
  return useCall(
    'getScan',
    { id },
    {
      gcTime: 0,
      refetchInterval: ({ state: { data } }) => (data && isActive(data.status) ? POLL_MS : false),
    },
  );
}
