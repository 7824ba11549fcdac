import { Pencil, Radar } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { AssetDetail } from '../../../core/shared/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { toast, toastError } from '../../support/toast.js';
import { AssetPerformance } from '../monitoring/asset-performance.js';
import { useCanChange } from '../projects/current-project.js';
import { useAuthorizedAction } from '../scan-start/use-authorized-action.js';
import { useOpenMonitor } from '../scan-start/use-open-monitor.js';
import { AssetFormDialog } from './asset-form-dialog.js';
import { AssetNetwork, AssetOverview, AssetSecurity } from './asset-tabs.js';

const PANELS = {
  Overview: AssetOverview,
  Performance: AssetPerformance,
  Network: AssetNetwork,
  Security: AssetSecurity,
};

function tabsOf(asset: AssetDetail): ui.Tab[] {
  return Object.entries(PANELS).map(([label, Panel]) => ({
    id: label,
    label,
    content: (
      <div className="flex min-h-64 flex-col gap-5">
        <Panel asset={asset} />
      </div>
    ),
  }));
}

function Actions({ asset, onClose }: { asset: AssetDetail; onClose: () => void }): ReactNode {
  const [openMonitor, isOpening] = useOpenMonitor();
  const [isEditing, setEditing] = useState(false);
  const scan = useAuthorizedAction('scanAsset', {
    onSuccess({ id }) {
      toast({ title: `Scan started for ${asset.target}` });
      openMonitor(id);
    },
    onRefusal: (error) => toastError('Failed to start scan', error),
  });
  return (
    <>
      <ui.DeleteButton
        call="deleteAsset"
        id={asset.id}
        noun="asset"
        name={asset.name}
        consequence="Its monitoring, connector and warnings go with it. Its findings stay, and a scan that sees it again adds it anew."
        refreshes={ui.ASSET_CALLS.filter((name) => name !== 'getAsset')}
        onDeleted={onClose}
      />
      <ui.Button icon={Pencil} onClick={() => setEditing(true)}>
        Edit
      </ui.Button>
      <ui.Button
        variant="primary"
        icon={Radar}
        busy={scan.isPending || isOpening}
        onClick={() => scan.start({ id: asset.id })}
      >
        Scan Now
      </ui.Button>
      {scan.confirmation}
      {isEditing && <AssetFormDialog asset={asset} onClose={() => setEditing(false)} />}
    </>
  );
}

export function AssetDialog({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const detail = useCall('getAsset', { id });
  const asset = detail.data;
  const canChange = useCanChange(asset?.project_id);
  const marks = (
    <span className="flex min-h-5.5 flex-wrap items-center gap-2">
      {asset && (
        <>
          <ui.RiskBadge risk={asset.risk_level} />
          <ui.AssetStatusDot status={asset.status} />
          <ui.AlertBadge count={asset.open_warnings} />
        </>
      )}
    </span>
  );
  return (
    <ui.Dialog shape="lg" title={asset?.name ?? 'Asset'} description={marks} onClose={onClose}>
      <ui.Loaded query={detail} what="the asset" rows={8}>
        {(loaded) => <ui.DialogTabs label="Asset" phoneColumns={2} tabs={tabsOf(loaded)} />}
      </ui.Loaded>
      <ui.DialogFooter>
        {asset && canChange ? (
          <Actions asset={asset} onClose={onClose} />
        ) : (
          <ui.Button onClick={onClose}>Close</ui.Button>
        )}
      </ui.DialogFooter>
    </ui.Dialog>
  );
}
