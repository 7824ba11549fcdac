import type { ReactNode } from 'react';
import { Navigate, useParams, useSearchParams } from 'react-router-dom';
import { isActive } from '../../../core/shared/contracts/index.js';
import { useCall, useRefresh } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { hasCode, isOutage, messageOf } from '../../support/errors.js';
import { useScan } from '../scans/use-scan.js';
import { Results } from './results.js';

function ScanResults({ id }: { id: string }): ReactNode {
  const refresh = useRefresh();
  const scan = useScan(id);
  const overview = useCall(
    'getScanOverview',
    { id },
    { refetchOnWindowFocus: false, alsoFollows: scan.data && isActive(scan.data.status) ? ['progress'] : [] },
  );

  const error = scan.error ?? overview.error;
  const retry = (): void => void refresh('getScan', 'getScanOverview');
  if ((!error || isOutage(error)) && scan.data && overview.data)
    return (
      <>
        {error && <ui.RefreshFailure error={error} onRetry={retry} />}
        <Results scan={scan.data} overview={overview.data} />
      </>
    );
  const problem = hasCode(error, 'not_found')
    ? 'Failed to load scan session. It does not exist, or it was deleted.'
    : `Failed to fetch scan results. ${messageOf(error)}`;
  return (
    <ui.Page title="Results" actions={<ui.ButtonLink to="/scanner">Back to Scanner</ui.ButtonLink>}>
      <ui.Card flush>
        {error ? (
          <ui.ErrorState title="Error Loading Results" error={problem} onRetry={retry} />
        ) : (
          <ui.SkeletonRows rows={10} />
        )}
      </ui.Card>
    </ui.Page>
  );
}

export default function ResultsPage(): ReactNode {
  const [query] = useSearchParams();
  const id = useParams().id ?? query.get('jobId');
  return id ? <ScanResults key={id} id={id} /> : <Navigate to="/" replace />;
}
