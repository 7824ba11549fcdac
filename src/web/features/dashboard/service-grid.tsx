import { History, type LucideIcon, Network, ScanSearch, Server, ShieldAlert, Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { STEP_CATALOGUE, type StepId, tierAllows } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { useSignedIn } from '../../session/guards.js';

const SERVICES: { name: string; step: StepId; icon: LucideIcon }[] = [
  { name: 'Subdomain Discovery', step: 'subdomain_scan', icon: Network },
  { name: 'Wayback URLs', step: 'passive_recon', icon: History },
  { name: 'Web Crawling', step: 'web_crawl', icon: ScanSearch },
  { name: 'Port Scanning', step: 'port_scan', icon: Server },
  { name: 'Vuln Scanning', step: 'vuln_scan', icon: ShieldAlert },
  { name: 'AI Analysis', step: 'ai', icon: Sparkles },
];

export function ServiceGrid(): ReactNode {
  const { account } = useSignedIn();
  const { used, limit } = account.usage;
  const obstacleTo = (step: StepId): string | undefined => {
    const { tierRequired } = STEP_CATALOGUE[step];
    if (!tierAllows(account.subscription_tier, tierRequired))
      return tierRequired === 'Professional' ? 'Pro Feature' : `${tierRequired}+`;
    return limit !== null && used >= limit ? 'No scans left' : undefined;
  };
  return (
    <ui.Card title="Services">
      <div className="grid gap-3 sm:grid-cols-2 xl:grid-cols-3">
        {SERVICES.map(({ step, ...look }) => (
          <ui.ActionTile
            key={step}
            {...look}
            text={STEP_CATALOGUE[step].description}
            to={`/scan?steps=${step}`}
            obstacle={obstacleTo(step)}
          />
        ))}
      </div>
    </ui.Card>
  );
}
