import { type ReactNode, use } from 'react';
import { Link, useNavigate } from 'react-router-dom';
import * as ui from '../../components/index.js';
import { useSession } from '../../session/session.js';
import { COLUMN } from './section.js';

function AccountControls(): ReactNode {
  const { account, isLoading, signOut } = useSession();
  const navigate = useNavigate();
  if (isLoading) return <ui.Skeleton className="h-8.5 w-24" />;
  if (!account) {
    return (
      <ui.ButtonLink to="/auth" variant="primary">
        Get Started
      </ui.ButtonLink>
    );
  }
  return (
    <>
      <span className="max-w-40 truncate px-2 font-medium text-sm max-sm:hidden">
        {account.email?.split('@')[0] ?? 'owner'}
      </span>
      <ui.Button variant="ghost" onClick={() => signOut().then(() => navigate('/auth'))}>
        Logout
      </ui.Button>
      <ui.ButtonLink to="/dashboard" variant="primary">
        Dashboard
      </ui.ButtonLink>
    </>
  );
}

export function Header(): ReactNode {
  const sections = { features: 'Features', comparison: `Why ${use(ui.SiteName)}`, pricing: 'Pricing' };
  return (
    <header className="sticky top-0 z-30 border-b bg-canvas">
      <div className={`${COLUMN} flex h-15 items-center gap-1`}>
        <ui.Logo />
        <nav aria-label="Sections" className="ml-8 flex gap-6 font-medium text-muted text-sm max-md:hidden">
          {Object.entries(sections).map(([id, name]) => (
            <Link key={id} to={`/#${id}`} className="rounded-sm hover:text-ink">
              {name}
            </Link>
          ))}
        </nav>
        <span className="flex-1" />
        <ui.ThemeToggle />
        <AccountControls />
      </div>
    </header>
  );
}
