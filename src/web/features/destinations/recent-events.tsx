import { type ReactNode, useState } from 'react';
import type { SiemEvent, SiemIntegration } from '../../../core/shared/contracts/index.js';
import { POLL_MS, useAction, usePagedCall } from '../../api/hooks.js';
import { Badge } from '../../components/badge.js';
import { Button } from '../../components/button.js';
import { Card } from '../../components/card.js';
import { CodeBlock } from '../../components/copy.js';
import { Dialog, DialogFooter } from '../../components/dialog.js';
import { Facts, Section } from '../../components/facts.js';
import { QuerySelect } from '../../components/filters.js';
import { ListRow } from '../../components/list-row.js';
import { SeverityBadge } from '../../components/severity.js';
import { LoadedList } from '../../components/states.js';
import { Pager } from '../../components/table.js';
import { TimeAgo } from '../../components/time.js';
import { formatDateTime, sentenceCase } from '../../support/format.js';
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
    <Dialog
      shape="lg"
      title={event.title}
      description={<SeverityBadge severity={event.severity} />}
      onClose={onClose}
    >
      <div className="flex flex-col gap-5">
        <Facts facts={facts} />
        <Section title="As the SIEM gave it">
          <CodeBlock text={JSON.stringify(event.raw_data, null, 2)} />
        </Section>
      </div>
      <DialogFooter>
        <Button onClick={onClose}>Close</Button>
        <Button
          variant="primary"
          busy={update.isPending}
          onClick={() => update.mutate({ id: event.id, status: isNew ? 'investigating' : 'new' })}
        >
          {isNew ? 'Mark as Investigating' : 'Mark as New'}
        </Button>
      </DialogFooter>
    </Dialog>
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
  const list = usePagedCall('listSiemEvents', input, { refetchInterval: POLL_MS });
  const filter = integrations.length > 1 && (
    <QuerySelect
      name="integration"
      label="Integration"
      all="All integrations"
      options={integrations.map(({ id }) => id)}
      nameOf={(id) => integrations.find((each) => each.id === id)?.name ?? id}
    />
  );
  return (
    <Card title="Recent Events" actions={filter} flush>
      <LoadedList
        query={list}
        what="the events"
        empty={{
          title: 'No events yet',
          text: 'Events appear here once an integration that pulls alerts is syncing.',
        }}
        footer={(paging) => <Pager {...paging} />}
      >
        {({ events }) =>
          events.map((event) => (
            <ListRow
              key={event.id}
              title={event.title}
              badges={
                <>
                  <SeverityBadge severity={event.severity} />
                  <Badge>{sentenceCase(event.status)}</Badge>
                </>
              }
              actions={
                <Button size="sm" onClick={() => setShown(event)}>
                  Details
                </Button>
              }
            >
              <p>
                {[event.integration.name, event.event_type, event.asset_name ?? event.destination_ip]
                  .filter(Boolean)
                  .join(' · ')}{' '}
                · <TimeAgo at={event.occurred_at} />
              </p>
            </ListRow>
          ))
        }
      </LoadedList>
      {shown && <EventDialog event={shown} onClose={() => setShown(undefined)} />}
    </Card>
  );
}
