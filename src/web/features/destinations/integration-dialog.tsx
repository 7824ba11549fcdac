import { type ReactNode, useState } from 'react';
import {
  FILL_REQUIRED_FIELDS,
  PROVIDER_NAMES,
  SIEM_PROVIDERS,
  type SiemProviderId,
} from '../../../core/shared/catalogue/index.js';
import type { ResponseOf, SiemIntegration } from '../../../core/shared/contracts/index.js';
import { useAction } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { toast } from '../../support/toast.js';
import { useProject } from '../projects/current-project.js';
import { DESTINATION_CALLS } from './destination-row.js';
import {
  changedSettingsIn,
  IntervalField,
  MinSeverityField,
  ProviderFields,
  pacingIn,
  settingsIn,
} from './provider-fields.js';

interface IntegrationDialogProps {
  integration?: SiemIntegration;
  onClose: () => void;
}

export function IntegrationDialog({ integration, onClose }: IntegrationDialogProps): ReactNode {
  const { project } = useProject();
  const [provider, setProvider] = useState<SiemProviderId | ''>(integration?.provider ?? '');
  const options = {
    refreshes: DESTINATION_CALLS,
    onSuccess(saved: ResponseOf<'createSiemIntegration'>): void {
      const text = [
        !integration && `Successfully connected to ${PROVIDER_NAMES[saved.provider]} SIEM.`,
        saved.caveat,
      ]
        .filter(Boolean)
        .join(' ');
      toast({
        title: `SIEM integration "${saved.name}" ${integration ? 'saved' : 'created'} successfully`,
        text,
      });
      onClose();
    },
  };
  const create = useAction('createSiemIntegration', {
    ...options,
    failure: 'Failed to create SIEM integration',
  });
  const update = useAction('updateSiemIntegration', options);

  const submit = (field: (name: string) => string): void => {
    const { interval, min_severity } = pacingIn(field);
    const fields = { name: field('name').trim(), sync_interval: interval, min_severity };
    if (!fields.name || !provider || !field('endpoint_url').trim())
      toast({ title: FILL_REQUIRED_FIELDS, destructive: true });
    else if (integration)
      update.mutate({ ...fields, id: integration.id, settings: changedSettingsIn(integration, field) });
    else
      create.mutate({
        ...fields,
        project: project.id,
        provider,
        settings: settingsIn(provider, field),
        send_existing: field('existing') !== '',
      });
  };

  return (
    <ui.FormDialog
      shape="md"
      title={integration ? `Settings of ${integration.name}` : 'Add SIEM Integration'}
      description="A new or changed connection is tested before anything is saved."
      submit={integration ? 'Save' : 'Test and Create'}
      action={integration ? update : create}
      onSubmit={submit}
      onClose={onClose}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <ui.InputField
          label="Integration name"
          name="name"
          maxLength={100}
          defaultValue={integration?.name}
        />
        <ui.SelectField
          label="Provider"
          value={provider}
          disabled={integration !== undefined}
          onChoose={setProvider}
          options={SIEM_PROVIDERS}
          nameOf={(id) => PROVIDER_NAMES[id]}
          none="Choose a provider"
        />
      </div>
      {provider && <ProviderFields provider={provider} stored={integration} />}
      <div className="grid gap-4 sm:grid-cols-2">
        <IntervalField label="Sync interval (seconds)" value={integration?.sync_interval} />
        <MinSeverityField value={integration?.min_severity ?? 'low'} />
      </div>
      {!integration && (
        <ui.Checkbox name="existing" defaultChecked label="Also send the findings that are open now" />
      )}
    </ui.FormDialog>
  );
}
