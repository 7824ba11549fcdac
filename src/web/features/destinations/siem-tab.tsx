import type { UseQueryResult } from '@tanstack/react-query';
import { Cable, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ResponseOf, SiemIntegration } from '../../../core/shared/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { useProject } from '../projects/current-project.js';
import { DestinationRow } from './destination-row.js';
import { IntegrationDialog } from './integration-dialog.js';
import { RecentEvents } from './recent-events.js';

function Integrations({ list }: { list: UseQueryResult<ResponseOf<'listSiemIntegrations'>> }): ReactNode {
  const { project } = useProject();
  const [editing, setEditing] = useState<SiemIntegration | 'new'>();
  const add = project.can_change && (
    <ui.Button variant="primary" icon={Plus} onClick={() => setEditing('new')}>
      Add Integration
    </ui.Button>
  );
  return (
    <ui.Card
      title="SIEM Integrations"
      description="Findings and their changes go out. Alerts come in, and raise warnings."
      actions={add}
      flush
    >
      <ui.LoadedList
        query={list}
        what="the integrations"
        failure="Failed to load SIEM integrations"
        empty={{
          icon: Cable,
          title: 'No SIEM integrations',
          text: 'Connect Splunk, QRadar, Sentinel, ArcSight, Elastic or Chronicle.',
        }}
      >
        {({ integrations }) =>
          integrations.map((each) => (
            <DestinationRow
              key={each.id}
              destination={each}
              summary={`${each.endpoint_url} · ${each.pulls_alerts ? `pulls alerts every ${each.sync_interval} s` : 'sends only'}`}
              onEdit={() => setEditing(each)}
            />
          ))
        }
      </ui.LoadedList>
      {editing && (
        <IntegrationDialog
          integration={editing === 'new' ? undefined : editing}
          onClose={() => setEditing(undefined)}
        />
      )}
    </ui.Card>
  );
}

export function SiemTab(): ReactNode {
  const list = useCall('listSiemIntegrations', { project: useProject().project.id });
  const tabs: ui.Tab[] = [
    { id: 'integrations', label: 'Active Integrations', content: <Integrations list={list} /> },
    {
      id: 'events',
      label: 'Recent Events',
      content: <RecentEvents integrations={list.data?.integrations ?? []} />,
    },
  ];
  return <ui.Tabs label="SIEM" tabs={tabs} phoneColumns={2} />;
}
