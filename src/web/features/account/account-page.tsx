import type { ReactNode } from 'react';
import * as ui from '../../components/index.js';
import { useSignedIn } from '../../session/guards.js';
import { sentenceCase } from '../../support/format.js';
import { IdentitiesCard } from '../sso/identities-card.js';
import { PasswordCard } from './password-card.js';
import { ProfileCard } from './profile-card.js';
import { SessionsCard } from './sessions-card.js';
import { TokensCard } from './tokens-card.js';
import { TwoFactorCard } from './two-factor-card.js';

export default function AccountPage(): ReactNode {
  const { account } = useSignedIn();
  const profile = (
    <div className="flex max-w-2xl flex-col gap-4">
      {account.is_owner && !(account.email && account.has_password) && (
        <ui.Alert tone="accent" title="You are signed in by a one-time link">
          Set an e-mail address and a password to sign in without one.
        </ui.Alert>
      )}
      <ProfileCard />
      <PasswordCard />
      <TwoFactorCard />
      <IdentitiesCard />
    </div>
  );
  return (
    <ui.Page
      title="Account"
      badge={<ui.Badge>{account.is_owner ? 'Owner' : sentenceCase(account.role)}</ui.Badge>}
      description="Who you are, and what can act in your name."
    >
      <ui.Tabs
        label="Account settings"
        tabs={[
          { id: 'profile', label: 'Profile', content: profile },
          { id: 'tokens', label: 'API tokens', content: <TokensCard /> },
          { id: 'sessions', label: 'Sessions', content: <SessionsCard /> },
        ]}
      />
    </ui.Page>
  );
}
