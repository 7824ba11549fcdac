import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { MODEL_PROVIDERS } from '../../../core/shared/catalogue/index.js';
import type { SettingEntry } from '../../../core/shared/contracts/index.js';
import { call } from '../../api/client.js';
import { useAction, useCall, useRefresh } from '../../api/hooks.js';
import { Alert, FormError } from '../../components/alert.js';
import { Button } from '../../components/button.js';
import { Card } from '../../components/card.js';
import { InputField, SelectField } from '../../components/field.js';
import { Loaded } from '../../components/states.js';
import { useSignedIn } from '../../session/guards.js';
import { onFields } from '../../support/forms.js';
import { toast } from '../../support/toast.js';

const KEYS = ['ai_provider', 'ai_base_url', 'ai_model'] as const;

function ModelForm({ settings }: { settings: SettingEntry[] }): ReactNode {
  const refresh = useRefresh();
  const entryOf = (key: string): SettingEntry | undefined => settings.find((entry) => entry.key === key);
  const controlOf = (key: string) => ({
    name: key,
    defaultValue: String(entryOf(key)?.value ?? ''),
    disabled: entryOf(key)?.source === 'environment',
  });
  const test = useAction('testModel');
  const save = useMutation({
    async mutationFn(field: (name: string) => string) {
      test.reset();
      for (const key of KEYS.filter((name) => !controlOf(name).disabled)) {
        const value = field(key).trim();
        if (value !== controlOf(key).defaultValue)
          await (value ? call('saveSetting', { key, value }) : call('resetSetting', { key }));
      }
    },
    onSuccess: () => toast({ title: 'Model endpoint saved' }),
    onSettled: () => refresh('listSettings'),
  });
  return (
    <form className="flex flex-col gap-4" onSubmit={onFields((field) => save.mutate(field))}>
      <div className="grid gap-4 md:grid-cols-3">
        <SelectField
          label="Model provider"
          {...controlOf('ai_provider')}
          options={MODEL_PROVIDERS}
          nameOf={String}
          none="None: rules write the text"
        />
        <InputField label="Base URL" placeholder="The provider's usual one" {...controlOf('ai_base_url')} />
        <InputField label="Model" {...controlOf('ai_model')} />
      </div>
      <p className="text-muted text-xs">
        Its key is never stored. It comes from the server's variable PARAPET_AI_API_KEY, which is{' '}
        {entryOf('ai_api_key')?.value ? 'set' : 'not set'}.
      </p>
      <FormError error={save.error ?? test.error} />
      {test.data && <Alert tone={test.data.ok ? 'success' : 'danger'}>{test.data.message}</Alert>}
      <div className="flex gap-2">
        <Button type="submit" variant="primary" busy={save.isPending}>
          Save Endpoint
        </Button>
        <Button busy={test.isPending} onClick={() => test.mutate({})}>
          Test Saved Endpoint
        </Button>
      </div>
    </form>
  );
}

export function ModelCard(): ReactNode {
  const isAdmin = useSignedIn().account.role === 'admin';
  const list = useCall('listSettings', {}, { enabled: isAdmin });
  return (
    <Card
      title="Model Endpoint"
      description="A language model may word the analysis of a scan. It never changes a score or a finding."
    >
      {isAdmin ? (
        <Loaded query={list} what="the settings" rows={2}>
          {({ settings }) => <ModelForm settings={settings} />}
        </Loaded>
      ) : (
        <p className="text-muted text-sm">An admin sets it for the whole server.</p>
      )}
    </Card>
  );
}
