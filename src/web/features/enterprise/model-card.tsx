import type { ReactNode } from 'react';
import { MODEL_PROVIDERS } from '../../../core/shared/catalogue/index.js';
import type { SettingEntry } from '../../../core/shared/contracts/index.js';
import { call } from '../../api/client.js';
import { useAction, useCall, useRefresh } from '../../api/hooks.js';
import { useSubmission } from '../../api/use-submission.js';
import * as ui from '../../components/index.js';
import { useSignedIn } from '../../session/guards.js';
import { onFields } from '../../support/forms.js';
import { toast } from '../../support/toast.js';

const KEYS = ['ai_provider', 'ai_base_url', 'ai_model'] as const;

function ModelForm({ settings }: { settings: SettingEntry[] }): ReactNode {
  const refresh = useRefresh();
  const draft = ui.useKeptDraft({ label: 'Model endpoint', path: '/dashboard?tab=settings' });
  const entryOf = (key: string): SettingEntry | undefined => settings.find((entry) => entry.key === key);
  const controlOf = (key: string) => ({
    name: key,
    defaultValue: String(entryOf(key)?.value ?? ''),
    disabled: entryOf(key)?.source === 'environment',
  });
  const test = useAction('testModel');
  const save = useSubmission({
    async mutationFn(field: (name: string) => string) {
      test.reset();
      for (const key of KEYS.filter((name) => !controlOf(name).disabled)) {
        const value = field(key).trim();
        if (value !== controlOf(key).defaultValue)
          await (value ? call('saveSetting', { key, value }) : call('resetSetting', { key }));
      }
    },
    onSuccess: () => toast({ title: 'Model endpoint saved' }),
    async onSettled(_, error) {
      await refresh('listSettings');
      if (!error) draft.markSaved();
    },
  });
  return (
    <ui.DraftForm
      draft={draft}
      className="flex flex-col gap-4"
      onSubmit={onFields((field) => save.mutate(field))}
    >
      <div className="grid gap-4 md:grid-cols-3">
        <ui.SelectField
          label="Model provider"
          {...controlOf('ai_provider')}
          options={MODEL_PROVIDERS}
          nameOf={String}
          none="None: rules write the text"
        />
        <ui.InputField
          label="Base URL"
          placeholder="The provider's usual one"
          {...controlOf('ai_base_url')}
        />
        <ui.InputField label="Model" {...controlOf('ai_model')} />
      </div>
      <p className="text-muted text-xs">
        Its key is never stored. It comes from the server's variable PARAPET_AI_API_KEY, which is{' '}
        {entryOf('ai_api_key')?.value ? 'set' : 'not set'}.
      </p>
      <ui.FormError error={save.error ?? test.error} />
      {test.data && <ui.Alert tone={test.data.ok ? 'success' : 'danger'}>{test.data.message}</ui.Alert>}
      <div className="flex flex-wrap items-center gap-2">
        <ui.Button type="submit" variant="primary" busy={save.isPending}>
          Save Endpoint
        </ui.Button>
        <ui.Button busy={test.isPending} onClick={() => test.mutate({})}>
          Test Saved Endpoint
        </ui.Button>
        <ui.Unsaved draft={draft} />
      </div>
    </ui.DraftForm>
  );
}

export function ModelCard(): ReactNode {
  const isAdmin = useSignedIn().account.role === 'admin';
  const list = useCall('listSettings', {}, { enabled: isAdmin });
  return (
    <ui.Card
      title="Model Endpoint"
      description="A language model may word the analysis of a scan. It never changes a score or a finding."
    >
      {isAdmin ? (
        <ui.Loaded query={list} what="the settings" rows={2}>
          {({ settings }) => <ModelForm settings={settings} />}
        </ui.Loaded>
      ) : (
        <p className="text-muted text-sm">An admin sets it for the whole server.</p>
      )}
    </ui.Card>
  );
}
