import { RotateCcw, Save } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { plural } from '../../../../core/shared/catalogue/units.js';
import type { CallName, SettingField, SettingsForm } from '../../../../core/shared/contracts/index.js';
import { useAction, useCall } from '../../../api/hooks.js';
import * as ui from '../../../components/index.js';
import { onFields } from '../../../support/forms.js';
import { toast } from '../../../support/toast.js';
import { type SettingChanges, SettingControl } from './setting-control.js';
import { TestMail } from './test-mail.js';

const STALE: CallName[] = ['getSettingsForm', 'getAccount', 'getPages'];

interface Editing {
  changes: SettingChanges;
  onChanges: (changes: SettingChanges) => void;
}

function Section({
  name,
  fields,
  changes,
  onChanges,
}: SettingsForm['sections'][number] & Editing): ReactNode {
  const shownValueOf = (key: string): unknown =>
    changes[key] ?? fields.find((field) => field.key === key)?.value;
  const matters = ({ only_with: other }: SettingField): boolean =>
    !other || other.values.some((value) => value === shownValueOf(other.key));
  const change = (key: string, value: SettingChanges[string] | undefined): void => {
    const { [key]: _, ...others } = changes;
    onChanges(value === undefined ? others : { ...others, [key]: value });
  };
  return (
    <ui.Card
      title={name}
      actions={name === 'Email' && <TestMail hasChanges={fields.some(({ key }) => key in changes)} />}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        {fields.filter(matters).map((field) => (
          <SettingControl
            key={field.key}
            field={field}
            change={changes[field.key]}
            onChange={(value) => change(field.key, value)}
          />
        ))}
      </div>
    </ui.Card>
  );
}

function Form({ sections, problem }: SettingsForm): ReactNode {
  const draft = ui.useKeptDraft({ label: 'Server settings', path: '/admin?tab=settings' });
  const [changes, onChanges] = draft.field<SettingChanges>('changes', {});
  const [isResetting, setResetting] = useState(false);
  const done = (title: string) => (): void => {
    draft.markSaved();
    setResetting(false);
    toast({ title });
  };
  const save = useAction('saveSettings', {
    refreshes: STALE,
    onSuccess: done('System settings saved successfully!'),
  });
  const reset = useAction('resetSettings', {
    refreshes: STALE,
    failure: 'Could not reset the settings',
    onSuccess: done('Settings reset to defaults'),
  });
  const unsaved = Object.keys(changes).length;
  return (
    <ui.DraftForm
      draft={draft}
      className="flex flex-col gap-4"
      onSubmit={onFields(() => save.mutate({ values: changes }))}
    >
      {problem && <ui.Alert tone="danger">{problem}</ui.Alert>}
      {sections.map((section) => (
        <Section key={section.name} {...section} changes={changes} onChanges={onChanges} />
      ))}
      <div className="sticky bottom-0 flex flex-col gap-3 border-t bg-canvas py-3">
        <ui.FormError error={save.error} />
        <div className="flex flex-wrap items-center gap-2">
          <ui.Button type="submit" variant="primary" icon={Save} busy={save.isPending}>
            Save Settings
          </ui.Button>
          <ui.Button
            icon={RotateCcw}
            onClick={() => {
              save.reset();
              setResetting(true);
            }}
          >
            Reset to Defaults
          </ui.Button>
          <ui.Unsaved draft={draft} text={`${plural(unsaved, 'change')} not saved`} />
        </div>
      </div>
      {isResetting && (
        <ui.ConfirmDialog
          title="Reset all settings?"
          description="The allow-list is emptied, the mail credentials are removed, and the server stops answering to a name that only the site URL gave it. Pages and single sign-on stay as they are."
          action="Reset"
          busy={reset.isPending}
          onConfirm={() => {
            draft.markSent();
            reset.mutate({});
          }}
          onClose={() => setResetting(false)}
        />
      )}
    </ui.DraftForm>
  );
}

export function SettingsTab(): ReactNode {
  const form = useCall('getSettingsForm', {});
  return (
    <div className="flex max-w-4xl flex-col gap-4">
      <ui.Loaded query={form} what="the settings">
        {(loaded) => <Form {...loaded} />}
      </ui.Loaded>
    </div>
  );
}
