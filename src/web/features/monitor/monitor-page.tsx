import { ArrowLeft, Plus, RotateCw, SquareTerminal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Navigate, useSearchParams } from 'react-router-dom';
import type { ScanEntry } from '../../../core/shared/contracts/index.js';
import { POLL_MS, useCall, useRefresh } from '../../api/hooks.js';
import { Button, ButtonLink } from '../../components/button.js';
import { Card } from '../../components/card.js';
import { Page } from '../../components/page.js';
import { EmptyState, ErrorState, Loaded, SkeletonRows } from '../../components/states.js';
import { useScan } from '../scans/use-scan.js';
import { Monitor } from './monitor.js';

function ScanMonitor({ id, active }: { id: string; active: ScanEntry[] }): ReactNode {
  const { data, error, refetch } = useScan(id);
  if (data) return <Monitor scan={data} active={active} />;
  return (
    <Card flush>
      {error ? (
        <ErrorState title="Failed to fetch scan status" error={error} onRetry={refetch} />
      ) : (
        <SkeletonRows />
      )}
    </Card>
  );
}

/** Puts the scan in the URL, so that it stays on the screen when it ends. */
function RedirectToNewest({ scan }: { scan: ScanEntry | undefined }): ReactNode {
  if (scan) return <Navigate replace to={`/scanner?scan=${scan.id}`} />;
  return (
    <EmptyState
      icon={SquareTerminal}
      title="No active scans found"
      text="A scan shows here while it is queued or running."
    >
      <ButtonLink to="/scan" variant="primary" icon={Plus}>
        Start New Scan
      </ButtonLink>
      <ButtonLink to="/scans">Earlier scans</ButtonLink>
    </EmptyState>
  );
}

export default function MonitorPage(): ReactNode {
  const id = useSearchParams()[0].get('scan');
  const refresh = useRefresh();
  const [reloads, setReloads] = useState(0);
  const active = useCall('listActiveScans', {}, { refetchInterval: POLL_MS, gcTime: 0 });
  const reload = (): void => {
    setReloads(reloads + 1);
    void refresh('listActiveScans');
  };
  const actions = (
    <>
      <Button icon={RotateCw} onClick={reload}>
        Refresh
      </Button>
      <ButtonLink to="/dashboard" icon={ArrowLeft}>
        Return to Dashboard
      </ButtonLink>
    </>
  );
  return (
    <Page title="Scanner Monitor" actions={actions}>
      {id ? (
        <ScanMonitor key={`${id} ${reloads}`} id={id} active={active.data?.scans ?? []} />
      ) : (
        <Card flush>
          <Loaded query={active} what="the active scans">
            {({ scans }) => <RedirectToNewest scan={scans[0]} />}
          </Loaded>
        </Card>
      )}
    </Page>
  );
}
