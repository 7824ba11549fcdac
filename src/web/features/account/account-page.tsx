import type { ReactNode } from 'react';
import { Alert } from '../../components/alert.js';
import { Badge } from '../../components/badge.js';
import { Page } from '../../components/page.js';
import { Tabs } from '../../components/tabs.js';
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
        <Alert tone="accent" title="You are signed in by a one-time link">
          Set an e-mail address and a password to sign in without one.
        </Alert>
      )}
      <ProfileCard />
      <PasswordCard />
      <TwoFactorCard />
      <IdentitiesCard />
    </div>
  );
  return (
    <Page
      title="Account"
      badge={<Badge>{account.is_owner ? 'Owner' : sentenceCase(account.role)}</Badge>}
      description="Who you are, and what can act in your name."
    >
      <Tabs
        label="Account settings"
        tabs={[
          { id: 'profile', label: 'Profile', content: profile },
          { id: 'tokens', label: 'API tokens', content: <TokensCard /> },
          { id: 'sessions', label: 'Sessions', content: <SessionsCard /> },
        ]}
      />
    </Page>
  );
}
