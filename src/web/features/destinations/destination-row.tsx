import { CircleCheck, Pause, Play, Settings } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { FAMILIES, familyOf, PROVIDER_NAMES } from '../../../core/shared/catalogue/index.js';
import { formatNumber } from '../../../core/shared/catalogue/units.js';
import type { CallName, Channel, SiemIntegration, Tracker } from '../../../core/shared/contracts/index.js';
import { useAction, useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { sentenceCase } from '../../support/format.js';
import { toast } from '../../support/toast.js';
import { useProject } from '../projects/current-project.js';
import { DestinationStatus } from './destination-status.js';

export const DESTINATION_CALLS: CallName[] = [
  'listSiemIntegrations',
  'listChannels',
  'listTrackers',
  'listSiemEvents',
  'listDeliveries',
];

const CALLS = {
  siem: {
    update: 'updateSiemIntegration',
    remove: 'deleteSiemIntegration',
    consequence: ' Its events go, and the warnings that they raised stay.',
  },
  channel: { update: 'updateChannel', remove: 'deleteChannel', consequence: '' },
  tracker: {
    update: 'updateTracker',
    remove: 'deleteTracker',
    consequence: ' Its tickets stay there, and closing one starts no retest.',
  },
} as const;

interface DeliveriesDialogProps {
  id: string;
  name: string;
  onClose: () => void;
}

function DeliveriesDialog({ id, name, onClose }: DeliveriesDialogProps): ReactNode {
  const [page, setPage] = useState(1);
  const list = useCall('listDeliveries', { id, page, limit: 20 });
  return (
    <ui.Dialog
      shape="lg"
      title={`Not yet delivered to ${name}`}
      description="What waits is tried again by itself. Sync Now also retries what has failed."
      onClose={onClose}
    >
      <ui.Loaded query={list} what="the deliveries">
        {({ deliveries, ...paging }) => (
          <>
            {deliveries.length === 0 && (
              <ui.EmptyState icon={CircleCheck} title="Everything has been delivered" />
            )}
            <ul className="-mx-4 divide-y">
              {deliveries.map(({ event_id, title, status, error, created_at }) => (
                <ui.ListRow
                  key={event_id}
                  title={title}
                  badges={
                    <ui.Badge tone={status === 'failed' ? 'danger' : 'neutral'}>
                      {sentenceCase(status)}
                    </ui.Badge>
                  }
                >
                  <p>
                    {event_id} · <ui.TimeAgo at={created_at} />
                  </p>
                  {error && <p>{error}</p>}
                </ui.ListRow>
              ))}
            </ul>
            <ui.Pager {...paging} onPage={setPage} />
          </>
        )}
      </ui.Loaded>
    </ui.Dialog>
  );
}

interface ActionsProps {
  destination: SiemIntegration | Channel | Tracker;
  onEdit: () => void;
}

function Actions({ destination, onEdit }: ActionsProps): ReactNode {
  const { id, name, paused } = destination;
  const family = familyOf(destination.provider);
  const test = useAction('testDestination', {
    failure: 'The test could not be run',
    onSuccess: ({ ok, message, detail }) =>
      toast({ title: message, text: detail ?? undefined, destructive: !ok }),
  });
  const sync = useAction('syncDestination', {
    refreshes: DESTINATION_CALLS,
    failure: 'Failed to start a sync',
  });
  const update = useAction(CALLS[family].update, {
    refreshes: DESTINATION_CALLS,
    failure: `Failed to update ${name}`,
  });
  return (
    <>
      <ui.Button size="sm" busy={test.isPending} onClick={() => test.mutate({ id })}>
        Test
      </ui.Button>
      <ui.Button size="sm" busy={sync.isPending} disabled={paused} onClick={() => sync.mutate({ id })}>
        Sync Now
      </ui.Button>
      <ui.IconButton
        label={`${paused ? 'Resume' : 'Pause'} ${name}`}
        icon={paused ? Play : Pause}
        onClick={() => update.mutate({ id, paused: !paused })}
      />
      <ui.IconButton label={`Settings of ${name}`} icon={Settings} onClick={onEdit} />
      <ui.DeleteButton
        call={CALLS[family].remove}
        id={id}
        noun={FAMILIES[family].noun}
        name={name}
        consequence={`What still waits for it is not sent.${CALLS[family].consequence}`}
        refreshes={DESTINATION_CALLS}
      />
    </>
  );
}

interface DestinationRowProps {
  destination: SiemIntegration | Channel | Tracker;
  /** The destination's address and interval. */
  summary: string;
  onEdit: () => void;
}

export function DestinationRow({ destination, summary, onEdit }: DestinationRowProps): ReactNode {
  const { id, name, provider, last_sync, last_error } = destination;
  const { sent, waiting, failed, dropped } = destination.deliveries;
  const [showsDeliveries, setShowsDeliveries] = useState(false);
  const marks = (
    <>
      <ui.Badge>{PROVIDER_NAMES[provider]}</ui.Badge>
      <DestinationStatus {...destination} />
    </>
  );
  return (
    <ui.ListRow
      title={name}
      badges={marks}
      actions={useProject().project.can_change && <Actions destination={destination} onEdit={onEdit} />}
    >
      <p>{summary}</p>
      <p>
        Last sync: {last_sync ? <ui.TimeAgo at={last_sync} /> : 'never'} · {formatNumber(sent)} sent
        {dropped > 0 && ` · ${formatNumber(dropped)} dropped from a full outbox`}
        {waiting + failed > 0 && (
          <>
            {' · '}
            <button type="button" className="link" onClick={() => setShowsDeliveries(true)}>
              {formatNumber(waiting)} waiting, {formatNumber(failed)} failed
            </button>
          </>
        )}
      </p>
      {last_error && <p className="whitespace-pre-line text-danger">{last_error}</p>}
      {showsDeliveries && <DeliveriesDialog id={id} name={name} onClose={() => setShowsDeliveries(false)} />}
    </ui.ListRow>
  );
}
