import { Activity, FileText, HeartPulse, Settings, Users } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber, plural } from '../../../core/shared/catalogue/units.js';
import type { HealthCheck } from '../../../core/shared/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';

const STATUSES: Record<HealthCheck['status'], { label: string; tone: ui.Tone }> = {
  ok: { label: 'OK', tone: 'success' },
  warning: { label: 'Warning', tone: 'warning' },
  error: { label: 'Error', tone: 'danger' },
};

const ACTIONS = [
  { name: 'Manage Users', text: 'Accounts, roles and tiers', icon: Users, to: '/admin?tab=users' },
  { name: 'Edit Pages', text: 'Text, style and SEO', icon: FileText, to: '/admin?tab=pages' },
  {
    name: 'System Settings',
    text: 'Sign-in, mail, scanning and access',
    icon: Settings,
    to: '/admin?tab=settings',
  },
];

function HealthTile({ checks }: { checks: HealthCheck[] }): ReactNode {
  const passing = checks.filter(({ status }) => status === 'ok').length;
  const trouble = checks.some(({ status }) => status === 'error') ? 'Failing' : 'Degraded';
  return (
    <ui.StatTile
      label="System Health"
      icon={HeartPulse}
      value={passing === checks.length ? 'Healthy' : trouble}
      note={`${passing} of ${checks.length} checks pass`}
    />
  );
}

function HealthCard({ checks }: { checks: HealthCheck[] }): ReactNode {
  return (
    <ui.Card title="Health checks" flush className="lg:col-span-2">
      <ul className="divide-y text-sm">
        {checks.map(({ name, status, detail }) => (
          <li key={name} className="flex items-center justify-between gap-4 px-4 py-2.5">
            <p className="wrap-anywhere gap-4 sm:flex">
              <span className="block w-32 shrink-0 font-medium">{name}</span>
              <span className="text-muted">{detail}</span>
            </p>
            <ui.Badge tone={STATUSES[status].tone}>{STATUSES[status].label}</ui.Badge>
          </li>
        ))}
      </ul>
    </ui.Card>
  );
}

export function OverviewTab(): ReactNode {
  const overview = useCall('getAdminOverview', {});
  if (overview.isPending) return <ui.LoadingScreen text="Loading admin dashboard..." />;
  return (
    <ui.Loaded query={overview} what="the overview">
      {({ users, scans, health }) => (
        <div className="grid items-start gap-4 lg:grid-cols-3">
          <div className="col-span-full grid gap-4 sm:grid-cols-3">
            <ui.StatTile
              label="Total Users"
              icon={Users}
              value={users.total}
              note={`${plural(users.admin, 'admin')}, ${plural(users.moderator, 'moderator')}`}
            />
            <ui.StatTile
              label="Active Scans"
              icon={Activity}
              value={scans.running + scans.pending}
              note={`${formatNumber(scans.running)} running, ${formatNumber(scans.pending)} waiting`}
            />
            <HealthTile checks={health} />
          </div>
          <HealthCard checks={health} />
          <ui.Card title="Quick Actions">
            <div className="flex flex-col gap-3">
              {ACTIONS.map((action) => (
                <ui.ActionTile key={action.name} {...action} />
              ))}
            </div>
          </ui.Card>
        </div>
      )}
    </ui.Loaded>
  );
}
