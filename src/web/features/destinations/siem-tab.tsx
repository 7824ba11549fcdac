import type { UseQueryResult } from '@tanstack/react-query';
import { Cable, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ResponseOf, SiemIntegration } from '../../../core/shared/contracts/index.js';
import { usePolledCall } from '../../api/hooks.js';
import { Button } from '../../components/button.js';
import { Card } from '../../components/card.js';
import { LoadedList } from '../../components/states.js';
import { type Tab, Tabs } from '../../components/tabs.js';
import { useProject } from '../projects/current-project.js';
import { DestinationRow } from './destination-row.js';
import { IntegrationDialog } from './integration-dialog.js';
import { RecentEvents } from './recent-events.js';

function Integrations({ list }: { list: UseQueryResult<ResponseOf<'listSiemIntegrations'>> }): ReactNode {
  const { project } = useProject();
  const [editing, setEditing] = useState<SiemIntegration | 'new'>();
  const add = project.can_change && (
    <Button variant="primary" icon={Plus} onClick={() => setEditing('new')}>
      Add Integration
    </Button>
  );
  return (
    <Card
      title="SIEM Integrations"
      description="Findings and their changes go out. Alerts come in, and raise warnings."
      actions={add}
      flush
    >
      <LoadedList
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
      </LoadedList>
      {editing && (
        <IntegrationDialog
          integration={editing === 'new' ? undefined : editing}
          onClose={() => setEditing(undefined)}
        />
      )}
    </Card>
  );
}

export function SiemTab(): ReactNode {
  const list = usePolledCall('listSiemIntegrations', { project: useProject().project.id });
  const tabs: Tab[] = [
    { id: 'integrations', label: 'Active Integrations', content: <Integrations list={list} /> },
    {
      id: 'events',
      label: 'Recent Events',
      content: <RecentEvents integrations={list.data?.integrations ?? []} />,
    },
  ];
  return <Tabs label="SIEM" tabs={tabs} phoneColumns={2} />;
}
