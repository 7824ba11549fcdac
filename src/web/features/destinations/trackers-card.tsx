import { Plus, Ticket } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import {
  PROVIDER_NAMES,
  TRACKER_PROVIDERS,
  type TrackerProviderId,
} from '../../../core/shared/catalogue/index.js';
import { placeOfTracker, type Tracker } from '../../../core/shared/contracts/index.js';
import { useAction, useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { toast } from '../../support/toast.js';
import { useProject } from '../projects/current-project.js';
import { DESTINATION_CALLS, DestinationRow } from './destination-row.js';
import { changedSettingsIn, IntervalField, ProviderFields, pacingIn, settingsIn } from './provider-fields.js';

interface TrackerDialogProps {
  tracker?: Tracker;
  onClose: () => void;
  /** By default it closes. */
  onSaved?: () => void;
}

export function TrackerDialog({ tracker, onClose, onSaved = onClose }: TrackerDialogProps): ReactNode {
  const { project } = useProject();
  const [provider, setProvider] = useState<TrackerProviderId>(tracker?.provider ?? 'github');
  const options = {
    refreshes: DESTINATION_CALLS,
    onSuccess({ name }: Tracker): void {
      toast({ title: `Tracker "${name}" saved` });
      onSaved();
    },
  };
  const [create, update] = [useAction('createTracker', options), useAction('updateTracker', options)];
  const submit = (field: (name: string) => string): void => {
    const fields = { name: field('name'), sync_interval: pacingIn(field).interval };
    if (tracker) update.mutate({ ...fields, id: tracker.id, settings: changedSettingsIn(tracker, field) });
    else create.mutate({ ...fields, project: project.id, provider, settings: settingsIn(provider, field) });
  };
  return (
    <ui.FormDialog
      shape="md"
      title={tracker ? `Settings of ${tracker.name}` : 'Add Issue Tracker'}
      description="Whoever can read its tickets sees the flaws and their proof."
      submit={tracker ? 'Save' : 'Test and Create'}
      action={tracker ? update : create}
      onSubmit={submit}
      onClose={onClose}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <ui.InputField label="Name" name="name" required maxLength={100} defaultValue={tracker?.name} />
        <ui.SelectField
          label="Kind"
          value={provider}
          disabled={tracker !== undefined}
          onChoose={setProvider}
          options={TRACKER_PROVIDERS}
          nameOf={(id) => PROVIDER_NAMES[id]}
        />
      </div>
      <ProviderFields provider={provider} stored={tracker} />
      <IntervalField label="Seconds between looks for closed tickets" value={tracker?.sync_interval} />
    </ui.FormDialog>
  );
}

export function TrackersCard(): ReactNode {
  const { project } = useProject();
  const list = useCall('listTrackers', { project: project.id });
  const [editing, setEditing] = useState<Tracker | 'new'>();
  const add = project.can_change && (
    <ui.Button icon={Plus} onClick={() => setEditing('new')}>
      Add Tracker
    </ui.Button>
  );
  return (
    <ui.Card title="Issue Trackers" actions={add} flush>
      <ui.LoadedList
        query={list}
        what="the trackers"
        rows={2}
        empty={{
          icon: Ticket,
          title: 'No trackers',
          text: 'Turn findings into GitHub or Jira tickets. Closing one has its flaw tested again.',
        }}
      >
        {({ trackers }) =>
          trackers.map((each) => (
            <DestinationRow
              key={each.id}
              destination={each}
              summary={placeOfTracker(each)}
              onEdit={() => setEditing(each)}
            />
          ))
        }
      </ui.LoadedList>
      {editing && (
        <TrackerDialog
          tracker={editing === 'new' ? undefined : editing}
          onClose={() => setEditing(undefined)}
        />
      )}
    </ui.Card>
  );
}
