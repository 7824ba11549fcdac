import { type ReactNode, useState } from 'react';
import type { CallName, SsoSettings } from '../../../core/shared/contracts/index.js';
import { useAction, useCall } from '../../api/hooks.js';
import { FormError } from '../../components/alert.js';
import { Button } from '../../components/button.js';
import { CodeBlock } from '../../components/copy.js';
import { ConfirmDialog, DialogActions } from '../../components/dialog.js';
import { Field, Input, InputField, PasswordInput } from '../../components/field.js';
import { Loaded } from '../../components/states.js';
import { Checkbox } from '../../components/toggles.js';
import { entriesIn, onFields } from '../../support/forms.js';
import { toast } from '../../support/toast.js';

const CALLS = {
  server: { get: 'getServerSso', save: 'saveServerSso', remove: 'removeServerSso' },
  team: { get: 'getTeamSso', save: 'saveTeamSso', remove: 'removeTeamSso' },
} as const;

type SsoOwner = keyof typeof CALLS;

function ProviderForm({
  of,
  settings: { provider, redirect_uri, sign_in_url },
}: {
  of: SsoOwner;
  settings: SsoSettings;
}): ReactNode {
  const [isRemoving, setRemoving] = useState(false);
  const refreshes: CallName[] = [CALLS[of].get, 'listIdentities', 'listSsoProviders'];
  const save = useAction(CALLS[of].save, {
    refreshes,
    onSuccess: () => toast({ title: 'Single sign-on saved' }),
  });
  const remove = useAction(CALLS[of].remove, {
    refreshes,
    failure: 'Failed to remove the provider',
    onSuccess: () => setRemoving(false),
  });
  const submit = onFields((field) =>
    save.mutate({
      label: field('label'),
      issuer: field('issuer').trim(),
      client_id: field('client_id'),
      client_secret: field('client_secret') || undefined,
      ...(of === 'server' && {
        creates_accounts: field('creates') !== '',
        domains: entriesIn(field('domains')),
      }),
    }),
  );
  return (
    <form className="flex flex-col gap-4 text-sm" onSubmit={submit}>
      <div className="flex flex-col gap-1.5">
        <p>Register this redirect URI at your OpenID Connect provider:</p>
        <CodeBlock text={redirect_uri} label="Copy the redirect URI" />
      </div>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Name on the button">
          <Input name="label" required maxLength={100} defaultValue={provider?.label} />
        </Field>
        <InputField label="Issuer URL" name="issuer" type="url" required defaultValue={provider?.issuer} />
        <Field label="Client ID">
          <Input name="client_id" required autoComplete="off" defaultValue={provider?.client_id} />
        </Field>
        <Field label="Client secret">
          <PasswordInput
            name="client_secret"
            required={!provider}
            autoComplete="new-password"
            placeholder={provider ? 'Saved' : undefined}
          />
        </Field>
      </div>
      {of === 'server' && (
        <>
          <Checkbox
            name="creates"
            defaultChecked={provider?.creates_accounts}
            label="Make an account on the first sign-in"
            hint="On the Free tier, for a verified address that has none."
          />
          <Field label="Only for these domains" hint="With commas between them. Empty is any.">
            <Input name="domains" defaultValue={provider?.domains.join(', ')} />
          </Field>
        </>
      )}
      {provider && (
        <p className="wrap-anywhere text-muted">
          Each user links it once under Account, and then signs in at {sign_in_url}. Linked so far:{' '}
          {provider.linked_accounts}. A new issuer or client unlinks all.
        </p>
      )}
      <FormError error={save.error} />
      <DialogActions>
        {provider && <Button onClick={() => setRemoving(true)}>Remove Provider</Button>}
        <Button type="submit" variant="primary" busy={save.isPending}>
          Save Provider
        </Button>
      </DialogActions>
      {isRemoving && (
        <ConfirmDialog
          title="Remove the provider?"
          description="All identities are unlinked. An account without a password then needs a recovery link."
          action="Remove"
          busy={remove.isPending}
          onConfirm={() => remove.mutate({})}
          onClose={() => setRemoving(false)}
        />
      )}
    </form>
  );
}

export function SsoSettingsForm({ of }: { of: SsoOwner }): ReactNode {
  const settings = useCall(CALLS[of].get, {});
  return (
    <Loaded query={settings} what="the provider">
      {(loaded) => <ProviderForm key={loaded.provider?.issuer} of={of} settings={loaded} />}
    </Loaded>
  );
}
