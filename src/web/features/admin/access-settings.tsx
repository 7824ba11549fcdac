import type { ReactNode } from 'react';
import { useAction, useCall } from '../../api/hooks.js';
import { FormError } from '../../components/alert.js';
import { Button } from '../../components/button.js';
import { Card } from '../../components/card.js';
import { Field, Textarea } from '../../components/field.js';
import { Loaded } from '../../components/states.js';
import { toast } from '../../components/toast.js';
import { Switch } from '../../components/toggles.js';
import { onFields } from '../../support/forms.js';

const SWITCHES = [
  {
    key: 'registration_enabled',
    label: 'Allow sign-up',
    hint: 'Anyone who reaches this server can make an account on the Free tier.',
  },
  {
    key: 'tier_changes_enabled',
    label: 'Allow tier changes',
    hint: 'Users choose their own tier. Nothing is billed.',
  },
];

function AllowList({ entries }: { entries: unknown }): ReactNode {
  const save = useAction('saveSetting', {
    refreshes: ['listSettings'],
    onSuccess: () => toast({ title: 'Allow-List Saved' }),
  });
  const text = Array.isArray(entries) ? entries.join('\n') : '';
  return (
    <Card
      title="Allow-list"
      description="Users who are not admins can scan only these, and the practice site."
    >
      <form
        className="flex flex-col gap-4"
        onSubmit={onFields((field) => save.mutate({ key: 'allow_list', value: field('entries') }))}
      >
        <Field
          label="Allowed targets"
          hint="One a line: a host, *.example.com, a range such as 10.0.0.0/24, or a URL"
        >
          <Textarea
            key={text}
            name="entries"
            rows={6}
            spellCheck={false}
            defaultValue={text}
            className="font-mono"
          />
        </Field>
        <FormError error={save.error} />
        <Button type="submit" busy={save.isPending} className="self-start">
          Save allow-list
        </Button>
      </form>
    </Card>
  );
}

export function AccessSettings(): ReactNode {
  const settings = useCall('listSettings', {});
  const save = useAction('saveSetting', {
    refreshes: ['listSettings', 'getAccount'],
    failure: 'Could not save the setting',
    onSuccess: () => toast({ title: 'Setting Saved' }),
  });
  const settingOf = (key: string): unknown => settings.data?.settings.find((each) => each.key === key)?.value;
  return (
    <Loaded query={settings} what="the settings">
      {() => (
        <div className="flex max-w-2xl flex-col gap-4">
          <AllowList entries={settingOf('allow_list')} />
          <Card title="Self-service">
            <div className="flex flex-col gap-4">
              {SWITCHES.map(({ key, ...caption }) => (
                <Switch
                  key={key}
                  {...caption}
                  checked={settingOf(key) === true}
                  onCheckedChange={(value) => save.mutate({ key, value })}
                />
              ))}
            </div>
          </Card>
        </div>
      )}
    </Loaded>
  );
}
