import type { UseQueryResult } from '@tanstack/react-query';
import type { ScanEntry } from '../../../core/shared/contracts/index.js';
import { useCall } from '../../api/hooks.js';

export function useScan(id: string): UseQueryResult<ScanEntry> {
  return useCall('getScan', { id }, { gcTime: 0 });
}
