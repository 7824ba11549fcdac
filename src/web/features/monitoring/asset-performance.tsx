import { Activity, Plug, Unplug } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { CONNECTOR } from '../../../core/shared/catalogue/index.js';
import {
  type AssetDetail,
  type AssetState,
  HISTORY_RANGES,
  type HistoryRange,
} from '../../../core/shared/contracts/index.js';
import { useAction, usePagedCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { sentenceCase } from '../../support/format.js';
import { useCanChange } from '../projects/current-project.js';
import { HistoryCharts } from './history-chart.js';
import { MonitorDialog } from './monitor-dialog.js';
import { Readings } from './readings.js';

const RANGES = HISTORY_RANGES.map((value) => ({ value, label: sentenceCase(value) }));

function Controls({ id, state: { monitor, connector } }: { id: string; state: AssetState }): ReactNode {
  const [isSetting, setSetting] = useState(false);
  const stop = useAction('stopMonitoring', {
    refreshes: ui.ASSET_CALLS,
    failure: 'Failed to stop monitoring',
  });
  const deploy = useAction('deployConnector', {
    refreshes: ui.ASSET_CALLS,
    failure: 'Failed to deploy a connector',
  });
  const revoke = useAction('revokeConnector', {
    refreshes: ui.ASSET_CALLS,
    failure: 'Failed to revoke the connector',
  });
  return (
    <div className="flex flex-wrap gap-2">
      <ui.Button icon={Activity} onClick={() => setSetting(true)}>
        {monitor ? 'Change Monitoring' : 'Monitor'}
      </ui.Button>
      {monitor && (
        <ui.ConfirmButton
          busy={stop.isPending}
          question={{
            title: 'Stop monitoring?',
            description: 'Its ports and interval are forgotten, and a warning that it is down is resolved.',
            action: 'Stop',
          }}
          onConfirm={() => stop.mutate({ assets: [id] })}
        >
          Stop Monitoring
        </ui.ConfirmButton>
      )}
      {connector ? (
        <ui.ConfirmButton
          icon={Unplug}
          busy={revoke.isPending}
          question={{
            title: 'Revoke the connector?',
            description: 'It stops reporting for good. A new one has to be started on the asset itself.',
            action: 'Revoke',
          }}
          onConfirm={() => revoke.mutate({ id: connector.id })}
        >
          Revoke Connector
        </ui.ConfirmButton>
      ) : (
        <ui.Button icon={Plug} busy={deploy.isPending} onClick={() => deploy.mutate({ target: id })}>
          Deploy Connector
        </ui.Button>
      )}
      {isSetting && <MonitorDialog asset={{ id, monitor }} onClose={() => setSetting(false)} />}
      {deploy.data && (
        <ui.SecretDialog
          title="Start the connector"
          description={`Run this on the asset within ${CONNECTOR.tokenMinutes} minutes. Its token works once. The connector only reports, and takes no commands.`}
          secret={deploy.data.command}
          onClose={deploy.reset}
        />
      )}
    </div>
  );
}

export function AssetPerformance({ asset: { id, project_id } }: { asset: AssetDetail }): ReactNode {
  const [range, setRange] = useState<HistoryRange>('hour');
  const canChange = useCanChange(project_id);
  const state = usePagedCall('getAssetPerformance', { id, range });
  return (
    <ui.Loaded query={state} what="the readings" rows={6}>
      {(loaded) => (
        <>
          <Readings state={loaded} />
          {canChange && <Controls id={id} state={loaded} />}
          <ui.Section title="History">
            <div>
              <ui.Segmented label="Period" value={range} options={RANGES} onChange={setRange} />
            </div>
            <HistoryCharts history={loaded.history} />
          </ui.Section>
        </>
      )}
    </ui.Loaded>
  );
}
