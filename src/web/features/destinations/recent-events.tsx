import { type ReactNode, useState } from 'react';
import type { SiemEvent, SiemIntegration } from '../../../core/shared/contracts/index.js';
import { useAction, usePagedCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { formatDateTime, sentenceCase, withDots } from '../../support/format.js';
import { pageIn, useQueryString } from '../../support/query.js';
import { useProject } from '../projects/current-project.js';

function EventDialog({ event, onClose }: { event: SiemEvent; onClose: () => void }): ReactNode {
  const update = useAction('updateSiemEvent', {
    refreshes: ['listSiemEvents'],
    failure: 'Failed to update the event',
    onSuccess: onClose,
  });
  const isNew = event.status === 'new';
  const facts = {
    Integration: event.integration.name,
    'Event ID': event.event_id,
    Type: event.event_type,
    Occurred: formatDateTime(event.occurred_at),
    Asset: event.asset_name,
    Source: event.source_ip,
    Destination: event.destination_ip,
    Description: event.description,
  };
  return (
    <ui.Dialog
      shape="lg"
      title={event.title}
      description={<ui.SeverityBadge severity={event.severity} />}
      onClose={onClose}
    >
      <div className="flex flex-col gap-5">
        <ui.Facts facts={facts} />
        <ui.Section title="As the SIEM gave it">
          <ui.CodeBlock text={JSON.stringify(event.raw_data, null, 2)} />
        </ui.Section>
      </div>
      <ui.DialogFooter>
        <ui.Button onClick={onClose}>Close</ui.Button>
        <ui.Button
          variant="primary"
          busy={update.isPending}
          onClick={() => update.mutate({ id: event.id, status: isNew ? 'investigating' : 'new' })}
        >
          {isNew ? 'Mark as Investigating' : 'Mark as New'}
        </ui.Button>
      </ui.DialogFooter>
    </ui.Dialog>
  );
}

export function RecentEvents({ integrations }: { integrations: SiemIntegration[] }): ReactNode {
  const [query] = useQueryString();
  const [shown, setShown] = useState<SiemEvent>();
  const input = {
    project: useProject().project.id,
    siem_integration_id: query.get('integration') || undefined,
    page: pageIn(query),
    limit: 25,
  };
  const list = usePagedCall('listSiemEvents', input);
  const filter = integrations.length > 1 && (
    <ui.QuerySelect
      name="integration"
      label="Integration"
      all="All integrations"
      options={integrations.map(({ id }) => id)}
      nameOf={(id) => integrations.find((each) => each.id === id)?.name ?? id}
    />
  );
  return (
    <ui.Card title="Recent Events" actions={filter} flush>
      <ui.LoadedList
        query={list}
        what="the events"
        empty={{
          title: 'No events yet',
          text: 'Events appear here once an integration that pulls alerts is syncing.',
        }}
        footer={(paging) => <ui.Pager {...paging} />}
      >
        {({ events }) =>
          events.map((event) => (
            <ui.ListRow
              key={event.id}
              title={event.title}
              badges={
                <>
                  <ui.SeverityBadge severity={event.severity} />
                  <ui.Badge>{sentenceCase(event.status)}</ui.Badge>
                </>
              }
              actions={
                <ui.Button size="sm" onClick={() => setShown(event)}>
                  Details
                </ui.Button>
              }
            >
              <p>
                {withDots(event.integration.name, event.event_type, event.asset_name ?? event.destination_ip)}{' '}
                · <ui.TimeAgo at={event.occurred_at} />
              </p>
            </ui.ListRow>
          ))
        }
      </ui.LoadedList>
      {shown && <EventDialog event={shown} onClose={() => setShown(undefined)} />}
    </ui.Card>
  );
}
