import type { ReactNode } from 'react';
import { Link, useNavigate } from 'react-router-dom';
import { Button, ButtonLink } from '../../components/button.js';
import { Logo } from '../../components/logo.js';
import { Skeleton } from '../../components/states.js';
import { ThemeToggle } from '../../components/theme-toggle.js';
import { useSession } from '../../session/session.js';
import { COLUMN } from './section.js';

const SECTIONS = { features: 'Features', comparison: 'Why Parapet', pricing: 'Pricing' };

function AccountControls(): ReactNode {
  const { account, isLoading, signOut } = useSession();
  const navigate = useNavigate();
  if (isLoading) return <Skeleton className="h-8.5 w-24" />;
  if (!account) {
    return (
      <ButtonLink to="/auth" variant="primary">
        Get Started
      </ButtonLink>
    );
  }
  return (
    <>
      <span className="max-w-40 truncate px-2 font-medium text-sm max-sm:hidden">
        {account.email?.split('@')[0] ?? 'owner'}
      </span>
      <Button variant="ghost" onClick={() => signOut().then(() => navigate('/auth'))}>
        Logout
      </Button>
      <ButtonLink to="/dashboard" variant="primary">
        Dashboard
      </ButtonLink>
    </>
  );
}

export function Header(): ReactNode {
  return (
    <header className="sticky top-0 z-30 border-b bg-canvas">
      <div className={`${COLUMN} flex h-15 items-center gap-1`}>
        <Logo />
        <nav aria-label="Sections" className="ml-8 flex gap-6 font-medium text-muted text-sm max-md:hidden">
          {Object.entries(SECTIONS).map(([id, name]) => (
            <Link key={id} to={`/#${id}`} className="rounded-sm hover:text-ink">
              {name}
            </Link>
          ))}
        </nav>
        <span className="flex-1" />
        <ThemeToggle />
        <AccountControls />
      </div>
    </header>
  );
}
