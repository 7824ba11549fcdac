import { ArrowLeft, Plus, RotateCw, SquareTerminal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Navigate, useSearchParams } from 'react-router-dom';
import type { ScanEntry } from '../../../core/shared/contracts/index.js';
import { useCall, useRefresh } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { useScan } from '../scans/use-scan.js';
import { Monitor } from './monitor.js';

function ScanMonitor({ id, active }: { id: string; active: ScanEntry[] }): ReactNode {
  const { data, error, refetch } = useScan(id);
  if (data) return <Monitor scan={data} active={active} />;
  return (
    <ui.Card flush>
      {error ? (
        <ui.ErrorState title="Failed to fetch scan status" error={error} onRetry={refetch} />
      ) : (
        <ui.SkeletonRows />
      )}
    </ui.Card>
  );
}

/** Puts the scan in the URL, so that it stays on the screen when it ends. */
function RedirectToNewest({ scan }: { scan: ScanEntry | undefined }): ReactNode {
  if (scan) return <Navigate replace to={`/scanner?scan=${scan.id}`} />;
  return (
    <ui.EmptyState
      icon={SquareTerminal}
      title="No active scans found"
      text="A scan shows here while it is queued or running."
    >
      <ui.ButtonLink to="/scan" variant="primary" icon={Plus}>
        Start New Scan
      </ui.ButtonLink>
      <ui.ButtonLink to="/scans">Earlier scans</ui.ButtonLink>
    </ui.EmptyState>
  );
}

export default function MonitorPage(): ReactNode {
  const id = useSearchParams()[0].get('scan');
  const refresh = useRefresh();
  const [reloads, setReloads] = useState(0);
  const active = useCall('listActiveScans', {}, { gcTime: 0 });
  const reload = (): void => {
    setReloads(reloads + 1);
    void refresh('listActiveScans');
  };
  const actions = (
    <>
      <ui.Button icon={RotateCw} onClick={reload}>
        Refresh
      </ui.Button>
      <ui.ButtonLink to="/dashboard" icon={ArrowLeft}>
        Return to Dashboard
      </ui.ButtonLink>
    </>
  );
  return (
    <ui.Page title="Scanner Monitor" actions={actions}>
      {id ? (
        <ScanMonitor key={`${id} ${reloads}`} id={id} active={active.data?.scans ?? []} />
      ) : (
        <ui.Card flush>
          <ui.Loaded query={active} what="the active scans">
            {({ scans }) => <RedirectToNewest scan={scans[0]} />}
          </ui.Loaded>
        </ui.Card>
      )}
    </ui.Page>
  );
}
