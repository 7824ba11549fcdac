import {
  Bug,
  LayoutDashboard,
  ListChecks,
  Radar,
  Server,
  SquareTerminal,
  TriangleAlert,
  UserRound,
  Users,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'react-router-dom';

const LINKS = [
  { to: '/dashboard', label: 'Dashboard', icon: LayoutDashboard },
  { to: '/scan', label: 'New Scan', icon: Radar },
  { to: '/scans', label: 'Scans', icon: ListChecks },
  { to: '/findings', label: 'Findings', icon: Bug },
  { to: '/assets', label: 'Assets', icon: Server },
  { to: '/security-warnings', label: 'Warnings', icon: TriangleAlert },
  { to: '/scanner', label: 'Monitor', icon: SquareTerminal },
  { to: '/team', label: 'Team', icon: Users },
  { to: '/account', label: 'Account', icon: UserRound },
];

const SECTIONS: Record<string, string> = {
  results: '/scans',
  report: '/findings',
  'security-findings': '/findings',
  'asset-monitoring': '/assets',
};

export function Navigation({ onNavigate }: { onNavigate?: () => void }): ReactNode {
  const { pathname } = useLocation();
  const section = SECTIONS[pathname.split('/')[1] ?? ''] ?? pathname;
  return (
    <nav aria-label="Main" className="flex flex-col gap-0.5">
      {LINKS.map(({ to, label, icon: Icon }) => (
        <Link
          key={to}
          to={to}
          onClick={onNavigate}
          aria-current={to === section ? 'page' : undefined}
          className="flex h-9 items-center gap-2.5 rounded-md px-2.5 font-medium text-muted text-sm hover:bg-subtle hover:text-ink aria-[current]:bg-accent-soft aria-[current]:text-accent"
        >
          <Icon />
          {label}
        </Link>
      ))}
    </nav>
  );
}
