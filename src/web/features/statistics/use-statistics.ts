import type { UseQueryResult } from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import type { Statistics } from '../../../core/shared/contracts/index.js';
import { usePolledCall, useRefresh } from '../../api/hooks.js';
import { useProject } from '../projects/current-project.js';

/** Polls the project's figures, which are cheap, and reads the lists and charts again when they change. */
export function useLiveStatistics(): UseQueryResult<Statistics> {
  const { project } = useProject();
  const refresh = useRefresh();
  const statistics = usePolledCall('getStatistics', { project: project.id });
  const previous = useRef<Statistics>(undefined);
  useEffect(() => {
    if (previous.current && previous.current !== statistics.data)
      void refresh(
        'listScans',
        'listRecentFindings',
        'getRiskTrends',
        'getThreatOverview',
        'getAccount',
        'listAssets',
      );
    previous.current = statistics.data;
  }, [statistics.data, refresh]);
  return statistics;
}
