import { type ReactNode, useState } from 'react';
import { useAction, useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { useSignedIn } from '../../session/guards.js';
import { redirectToProvider } from '../auth/sso-redirect.js';

export function IdentitiesCard(): ReactNode {
  const { account } = useSignedIn();
  const [linkingId, setLinkingId] = useState<string>();
  const providers = useCall('listIdentities', {}).data?.providers ?? [];
  const link = useAction('startIdentityLink', {
    onSuccess: (response) => redirectToProvider(response, { purpose: 'link', next: '/account' }),
  });
  const unlink = useAction('unlinkIdentity', { refreshes: ['listIdentities'], failure: 'Failed to unlink' });
  if (providers.length === 0) return null;
  return (
    <ui.Card
      title="Single Sign-On"
      description="An identity signs you in only once you have linked it here."
      flush
    >
      <ul className="divide-y">
        {providers.map(({ id, label, identity, sign_in_url }) => (
          <ui.ListRow
            key={id}
            title={label}
            badges={identity && <ui.Badge tone="success">Linked</ui.Badge>}
            actions={
              identity ? (
                <ui.ConfirmButton
                  size="sm"
                  question={{
                    title: `Unlink ${label}?`,
                    description: 'It no longer signs you in, until you link it again.',
                    action: 'Unlink it',
                  }}
                  onConfirm={() => unlink.mutate({ provider: id })}
                >
                  Unlink
                </ui.ConfirmButton>
              ) : (
                <ui.Button size="sm" onClick={() => setLinkingId(id)}>
                  Link
                </ui.Button>
              )
            }
          >
            {identity && `${identity.email ?? 'It'} signs in at ${sign_in_url}`}
          </ui.ListRow>
        ))}
      </ul>
      {linkingId && (
        <ui.FormDialog
          title="Link an identity"
          description="You go to the provider to sign in there, and come back."
          submit="Continue"
          action={link}
          onSubmit={(field) => link.mutate({ provider: linkingId, password: field('password') || undefined })}
          onClose={() => setLinkingId(undefined)}
        >
          {account.has_password && <ui.PasswordField />}
        </ui.FormDialog>
      )}
    </ui.Card>
  );
}
