import { type ReactNode, useState } from 'react';
import { useAction, useCall } from '../../api/hooks.js';
import { Badge } from '../../components/badge.js';
import { Button } from '../../components/button.js';
import { Card } from '../../components/card.js';
import { PasswordField } from '../../components/credential-fields.js';
import { FormDialog } from '../../components/form-dialog.js';
import { ListRow } from '../../components/list-row.js';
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
    <Card
      title="Single Sign-On"
      description="An identity signs you in only once you have linked it here."
      flush
    >
      <ul className="divide-y">
        {providers.map(({ id, label, identity, sign_in_url }) => (
          <ListRow
            key={id}
            title={label}
            badges={identity && <Badge tone="success">Linked</Badge>}
            actions={
              identity ? (
                <Button size="sm" onClick={() => unlink.mutate({ provider: id })}>
                  Unlink
                </Button>
              ) : (
                <Button size="sm" onClick={() => setLinkingId(id)}>
                  Link
                </Button>
              )
            }
          >
            {identity && `${identity.email ?? 'It'} signs in at ${sign_in_url}`}
          </ListRow>
        ))}
      </ul>
      {linkingId && (
        <FormDialog
          title="Link an identity"
          description="You go to the provider to sign in there, and come back."
          submit="Continue"
          action={link}
          onSubmit={(field) => link.mutate({ provider: linkingId, password: field('password') || undefined })}
          onClose={() => setLinkingId(undefined)}
        >
          {account.has_password && <PasswordField />}
        </FormDialog>
      )}
    </Card>
  );
}
