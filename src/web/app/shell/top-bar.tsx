import { LogOut, Menu, ShieldCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import * as ui from '../../components/index.js';
import { useSignedIn } from '../../session/guards.js';
import { useSession } from '../../session/session.js';
import { useKeptDrafts } from '../../support/kept-drafts.js';

export function TopBar({ onOpenMenu }: { onOpenMenu: () => void }): ReactNode {
  const { account, site } = useSignedIn();
  const { signOut, isConnected } = useSession();
  const unsaved = [...useKeptDrafts().values()].map(({ label }) => label);
  const [isAsking, setAsking] = useState(false);
  return (
    <header className="sticky top-0 z-30 flex h-13 items-center gap-1 border-b bg-canvas px-2 md:px-4 lg:px-8">
      <ui.IconButton label="Open menu" icon={Menu} className="md:hidden" onClick={onOpenMenu} />
      <ui.TierBadge tier={account.subscription_tier} />
      <p className="ml-1.5 min-w-0 flex-1 truncate text-muted text-sm">
        Welcome,{' '}
        <span className="font-medium text-ink">{account.email ?? (account.full_name || 'owner')}</span>
      </p>
      {!isConnected && (
        <span role="status" title="The server cannot be reached, so what you see may be out of date.">
          <ui.Badge tone="warning">Reconnecting</ui.Badge>
        </span>
      )}
      {site.maintenance_mode && <ui.Badge tone="warning">Maintenance</ui.Badge>}
      {account.role === 'admin' && (
        <ui.ButtonLink to="/admin" variant="ghost" icon={ShieldCheck} className="max-sm:px-2">
          <span className="max-sm:sr-only">Admin Panel</span>
        </ui.ButtonLink>
      )}
      <ui.ThemeToggle />
      <ui.Button
        variant="ghost"
        icon={LogOut}
        className="max-sm:px-2"
        onClick={unsaved.length > 0 ? () => setAsking(true) : signOut}
      >
        <span className="max-sm:sr-only">Logout</span>
      </ui.Button>
      {isAsking && (
        <ui.ConfirmDialog
          title="Log out without saving?"
          description={`You lose what you entered in: ${unsaved.join('; ')}.`}
          action="Discard and log out"
          onConfirm={signOut}
          onClose={() => setAsking(false)}
        />
      )}
    </header>
  );
}
