import { CircleCheck, KeyRound, MonitorSmartphone, Settings, ShieldAlert, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber } from '../../../core/shared/catalogue/units.js';
import type { SecurityAdvice, SecurityFigures } from '../../../core/shared/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { SecurityPanel } from '../account/security-panel.js';
import { OrphanedSnapshots } from '../compliance/snapshot-list.js';
import { SsoSettingsForm } from '../sso/sso-settings-form.js';
import { AuditCard } from './audit-card.js';

function Figures({ figures }: { figures: SecurityFigures }): ReactNode {
  return (
    <section aria-label="Security Overview">
      <ui.StatGrid>
        <ui.StatTile
          label="Two-Factor"
          icon={ShieldCheck}
          value={`${formatNumber(figures.users_with_two_factor)} of ${formatNumber(figures.users_with_password)}`}
          note="Accounts that have a password"
        />
        <ui.StatTile label="Sessions" icon={MonitorSmartphone} value={figures.sessions} note="Of all users" />
        <ui.StatTile label="API Tokens" icon={KeyRound} value={figures.api_tokens} note="Not expired" />
        <ui.StatTile
          label="Failed Sign-Ins"
          icon={ShieldAlert}
          value={figures.failed_sign_ins}
          note="In the last 24 hours"
        />
      </ui.StatGrid>
    </section>
  );
}

function Recommendations({ advice }: { advice: SecurityAdvice[] }): ReactNode {
  const open = advice.filter(({ problem }) => problem !== null);
  const followed = advice.filter(({ problem }) => problem === null);
  return (
    <ui.Card
      title="Security Recommendations"
      description={`From this installation's configuration, which follows ${followed.length} of ${advice.length}.`}
      actions={
        <ui.ButtonLink to="/admin?tab=settings" icon={Settings}>
          Open Settings
        </ui.ButtonLink>
      }
      flush
    >
      <ul aria-label="To do" className="text-sm">
        {open.map(({ id, severity, title, problem }) => (
          <li key={id} className="flex items-start justify-between gap-4 border-b px-4 py-2.5">
            <div className="wrap-anywhere">
              <p className="font-medium">{title}</p>
              <p className="text-muted">{problem}</p>
            </div>
            <ui.SeverityBadge severity={severity} />
          </li>
        ))}
      </ul>
      <ul aria-label="Followed" className="grid gap-x-6 gap-y-2 p-4 text-muted text-sm md:grid-cols-2">
        {followed.map(({ id, title }) => (
          <li key={id} className="flex gap-2">
            <CircleCheck className="mt-0.5 text-success" />
            {title}
          </li>
        ))}
      </ul>
    </ui.Card>
  );
}

export function SecurityTab(): ReactNode {
  const ssoDraft = ui.useKeptDraft({ label: 'Single sign-on provider', path: '/admin?tab=security' });
  const security = useCall('getSecurityOverview', {});
  return (
    <div className="flex flex-col gap-4">
      <SecurityPanel />
      <ui.Loaded query={security} what="the security overview">
        {({ figures, recommendations }) => (
          <>
            <Figures figures={figures} />
            <Recommendations advice={recommendations} />
          </>
        )}
      </ui.Loaded>
      <ui.Card
        title="Single Sign-On"
        description="For the whole server. A team can have a provider of its own."
      >
        <SsoSettingsForm of="server" draft={ssoDraft} />
      </ui.Card>
      <AuditCard />
      <OrphanedSnapshots />
    </div>
  );
}
