import { type ReactNode, useState } from 'react';
import { plural } from '../../../core/shared/catalogue/units.js';
import type { CallName, SsoSettings } from '../../../core/shared/contracts/index.js';
import { useAction, useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { entriesIn, onFields } from '../../support/forms.js';
import { toast } from '../../support/toast.js';

const CALLS = {
  server: { get: 'getServerSso', save: 'saveServerSso', remove: 'removeServerSso' },
  team: { get: 'getTeamSso', save: 'saveTeamSso', remove: 'removeTeamSso' },
} as const;

type SsoOwner = keyof typeof CALLS;

function ProviderForm({
  of,
  draft,
  settings: { provider, redirect_uri, sign_in_url },
}: {
  of: SsoOwner;
  draft: ui.Draft;
  settings: SsoSettings;
}): ReactNode {
  const [isRemoving, setRemoving] = useState(false);
  const refreshes: CallName[] = [CALLS[of].get, 'listIdentities', 'listSsoProviders'];
  const save = useAction(CALLS[of].save, {
    refreshes,
    onSuccess() {
      draft.markSaved();
      toast({ title: 'Single sign-on saved' });
    },
  });
  const remove = useAction(CALLS[of].remove, {
    refreshes,
    failure: 'Failed to remove the provider',
    onSuccess() {
      draft.discard();
      setRemoving(false);
    },
  });
  const { ask, confirmation } = ui.useConfirmation();
  const submit = onFields((field) => {
    const wanted = {
      label: field('label'),
      issuer: field('issuer').trim(),
      client_id: field('client_id'),
      client_secret: field('client_secret') || undefined,
      ...(of === 'server' && {
        creates_accounts: field('creates') !== '',
        domains: entriesIn(field('domains')),
      }),
    };
    const isAnother = wanted.issuer !== provider?.issuer || wanted.client_id !== provider.client_id;
    if (!isAnother || !provider?.linked_accounts) return save.mutate(wanted);
    ask(
      {
        title: `Unlink ${plural(provider.linked_accounts, 'account')}?`,
        description:
          'A new issuer or client unlinks every identity. An account without a password then needs a recovery link.',
        action: 'Unlink and save',
      },
      () => save.mutate(wanted),
    );
  });
  return (
    <ui.DraftForm draft={draft} className="flex flex-col gap-4 text-sm" onSubmit={submit}>
      <div className="flex flex-col gap-1.5">
        <p>Register this redirect URI at your OpenID Connect provider:</p>
        <ui.CodeBlock text={redirect_uri} label="Copy the redirect URI" />
      </div>
      <div className="grid gap-4 sm:grid-cols-2">
        <ui.Field label="Name on the button">
          <ui.Input name="label" required maxLength={100} defaultValue={provider?.label} />
        </ui.Field>
        <ui.InputField label="Issuer URL" name="issuer" type="url" required defaultValue={provider?.issuer} />
        <ui.Field label="Client ID">
          <ui.Input name="client_id" required autoComplete="off" defaultValue={provider?.client_id} />
        </ui.Field>
        <ui.Field label="Client secret">
          <ui.PasswordInput
            name="client_secret"
            required={!provider}
            autoComplete="new-password"
            placeholder={provider ? 'Saved' : undefined}
          />
        </ui.Field>
      </div>
      {of === 'server' && (
        <>
          <ui.Checkbox
            name="creates"
            defaultChecked={provider?.creates_accounts}
            label="Make an account on the first sign-in"
            hint="On the Free tier, for a verified address that has none."
          />
          <ui.Field label="Only for these domains" hint="With commas between them. Empty is any.">
            <ui.Input name="domains" defaultValue={provider?.domains.join(', ')} />
          </ui.Field>
        </>
      )}
      {provider && (
        <p className="wrap-anywhere text-muted">
          Each user links it once under Account, and then signs in at {sign_in_url}. Linked so far:{' '}
          {provider.linked_accounts}. A new issuer or client unlinks all.
        </p>
      )}
      <ui.FormError error={save.error} />
      <ui.DialogActions>
        <ui.Unsaved draft={draft} text="" />
        {provider && <ui.Button onClick={() => setRemoving(true)}>Remove Provider</ui.Button>}
        <ui.Button type="submit" variant="primary" busy={save.isPending}>
          Save Provider
        </ui.Button>
      </ui.DialogActions>
      {confirmation}
      {isRemoving && (
        <ui.ConfirmDialog
          title="Remove the provider?"
          description="All identities are unlinked. An account without a password then needs a recovery link."
          action="Remove"
          busy={remove.isPending}
          onConfirm={() => remove.mutate({})}
          onClose={() => setRemoving(false)}
        />
      )}
    </ui.DraftForm>
  );
}

export function SsoSettingsForm({ of, draft }: { of: SsoOwner; draft: ui.Draft }): ReactNode {
  const settings = useCall(CALLS[of].get, {});
  return (
    <ui.Loaded query={settings} what="the provider">
      {(loaded) => <ProviderForm of={of} draft={draft} settings={loaded} />}
    </ui.Loaded>
  );
}
