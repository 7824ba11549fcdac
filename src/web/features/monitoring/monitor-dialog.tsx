import { type ReactNode, useState } from 'react';
import { MONITOR } from '../../../core/shared/catalogue/index.js';
import { formatNumber, plural } from '../../../core/shared/catalogue/units.js';
import type { AssetState } from '../../../core/shared/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { toast } from '../../support/toast.js';
import { useProject } from '../projects/current-project.js';
import { useAuthorizedAction } from '../scan-start/use-authorized-action.js';

interface MonitorDialogProps {
  /** Without an asset, the user picks assets by tag. */
  asset?: { id: string; monitor: AssetState['monitor'] };
  onClose: () => void;
}

export function MonitorDialog({ asset, onClose }: MonitorDialogProps): ReactNode {
  const { project } = useProject();
  const [tag, setTag] = useState('');
  const tags = useCall('listAssetTags', { project: project.id }, { enabled: !asset }).data?.tags ?? [];
  const chosen = useCall(
    'listAssets',
    { project: project.id, tag: tag || undefined, limit: MONITOR.assetsPerCall },
    { enabled: !asset },
  );
  const ids = asset ? [asset.id] : (chosen.data?.assets.map(({ id }) => id) ?? []);
  const monitoring = useAuthorizedAction('startMonitoring', {
    refreshes: ui.ASSET_CALLS,
    onSuccess({ started, refused: [first, ...others] }) {
      const text =
        first &&
        `Left out ${first.name}${others.length > 0 ? ` and ${others.length} more` : ''}: ${first.reason}`;
      toast({ title: `Monitoring ${plural(started, 'asset')}`, text, shownMs: text ? 15_000 : undefined });
      onClose();
    },
  });
  const submit = (field: (name: string) => string): void =>
    monitoring.start({
      assets: ids,
      ports: field('ports').trim() || undefined,
      interval: Number(field('interval')),
    });
  const count =
    chosen.data &&
    (chosen.data.total > ids.length
      ? `The first ${formatNumber(ids.length)}. Use tags for the rest.`
      : plural(ids.length, 'asset'));

  return (
    <ui.FormDialog
      title={asset ? 'Monitor this asset' : 'Monitor assets'}
      description="Parapet connects to each service in your name, times that, and sends nothing."
      submit="Start Monitoring"
      action={monitoring}
      onSubmit={submit}
      onClose={onClose}
    >
      {!asset && (
        <ui.SelectField
          label="Assets"
          hint={count}
          value={tag}
          onChoose={setTag}
          options={tags.map((each) => each.tag)}
          nameOf={(name) => `Tagged ${name}`}
          none="All assets"
        />
      )}
      <ui.Field label="Ports" hint="Leave it empty to follow the services that scans find.">
        <ui.Input name="ports" placeholder="22,443" defaultValue={asset?.monitor?.ports ?? ''} />
      </ui.Field>
      <ui.InputField
        label="Seconds between checks"
        name="interval"
        type="number"
        required
        min={MONITOR.interval.least}
        max={MONITOR.interval.most}
        defaultValue={asset?.monitor?.interval ?? MONITOR.interval.usual}
      />
      {monitoring.confirmation}
    </ui.FormDialog>
  );
}
