import { Bell, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import {
  CHANNEL_PROVIDERS,
  type ChannelProviderId,
  PROVIDER_NAMES,
} from '../../../core/shared/catalogue/index.js';
import { type Channel, EVENT_TYPES, type EventType } from '../../../core/shared/contracts/index.js';
import { useAction, useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { withDots } from '../../support/format.js';
import { toast } from '../../support/toast.js';
import { useProject } from '../projects/current-project.js';
import { DESTINATION_CALLS, DestinationRow } from './destination-row.js';
import {
  changedSettingsIn,
  IntervalField,
  MinSeverityField,
  ProviderFields,
  pacingIn,
  settingsIn,
} from './provider-fields.js';

const EVENT_NAMES: Record<EventType, string> = {
  'finding.created': 'New findings',
  'finding.status_changed': 'Status changes',
  'finding.severity_changed': 'Severity changes',
  'warning.raised': 'Warnings',
  'schedule.failed': 'Schedules that fail',
  'compliance.alert': 'Compliance alerts',
  'compliance.reminder': 'Compliance reminders',
};

interface ChannelDialogProps {
  channel?: Channel;
  onSecret: (secret: string | null) => void;
  onClose: () => void;
}

function ChannelDialog({ channel, onSecret, onClose }: ChannelDialogProps): ReactNode {
  const { project } = useProject();
  const [provider, setProvider] = useState<ChannelProviderId>(channel?.provider ?? 'email');
  const [event_types, setEventTypes] = useState<EventType[]>(channel?.event_types ?? [...EVENT_TYPES]);
  const options = {
    refreshes: DESTINATION_CALLS,
    onSuccess({ name, signing_secret = null }: Channel & { signing_secret?: string | null }): void {
      toast({ title: `Channel "${name}" saved` });
      onSecret(signing_secret);
      onClose();
    },
  };
  const [create, update] = [useAction('createChannel', options), useAction('updateChannel', options)];
  const submit = (field: (name: string) => string): void => {
    const { interval, min_severity } = pacingIn(field);
    const fields = { name: field('name'), event_types, min_severity, digest_interval: interval };
    if (channel) update.mutate({ ...fields, id: channel.id, settings: changedSettingsIn(channel, field) });
    else create.mutate({ ...fields, project: project.id, provider, settings: settingsIn(provider, field) });
  };
  return (
    <ui.FormDialog
      shape="md"
      title={channel ? `Settings of ${channel.name}` : 'Add Notification Channel'}
      description="A test message is sent before a new address is saved."
      submit={channel ? 'Save' : 'Test and Create'}
      action={channel ? update : create}
      onSubmit={submit}
      onClose={onClose}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <ui.InputField label="Name" name="name" required maxLength={100} defaultValue={channel?.name} />
        <ui.SelectField
          label="Kind"
          value={provider}
          disabled={channel !== undefined}
          onChoose={setProvider}
          options={CHANNEL_PROVIDERS}
          nameOf={(id) => PROVIDER_NAMES[id]}
        />
      </div>
      <ProviderFields provider={provider} stored={channel} />
      <ui.CheckGroup
        label="Tell it of"
        options={EVENT_TYPES}
        chosen={event_types}
        nameOf={(type) => EVENT_NAMES[type]}
        onChange={setEventTypes}
      />
      <div className="grid gap-4 sm:grid-cols-2">
        <MinSeverityField value={channel?.min_severity ?? 'medium'} />
        {provider !== 'webhook' && (
          <IntervalField label="Seconds between messages" value={channel?.digest_interval} />
        )}
      </div>
    </ui.FormDialog>
  );
}

export function ChannelsCard(): ReactNode {
  const { project } = useProject();
  const list = useCall('listChannels', { project: project.id });
  const [editing, setEditing] = useState<Channel | 'new'>();
  const [secret, setSecret] = useState<string | null>(null);
  const add = project.can_change && (
    <ui.Button icon={Plus} onClick={() => setEditing('new')}>
      Add Channel
    </ui.Button>
  );
  const summaryOf = ({ settings, min_severity }: Channel): string =>
    withDots(settings.url ?? settings.recipients, `from ${min_severity} severity`);
  return (
    <ui.Card title="Notification Channels" actions={add} flush>
      <ui.LoadedList
        query={list}
        what="the channels"
        rows={2}
        empty={{
          icon: Bell,
          title: 'No channels',
          text: 'Hear of findings and warnings by e-mail, in Slack, or through a signed webhook.',
        }}
      >
        {({ channels }) =>
          channels.map((each) => (
            <DestinationRow
              key={each.id}
              destination={each}
              summary={summaryOf(each)}
              onEdit={() => setEditing(each)}
            />
          ))
        }
      </ui.LoadedList>
      {editing && (
        <ChannelDialog
          channel={editing === 'new' ? undefined : editing}
          onSecret={setSecret}
          onClose={() => setEditing(undefined)}
        />
      )}
      {secret && (
        <ui.SecretDialog
          title="Signing secret"
          description="Your receiver checks each request's signature with it. It is not shown again."
          secret={secret}
          onClose={() => setSecret(null)}
        />
      )}
    </ui.Card>
  );
}
