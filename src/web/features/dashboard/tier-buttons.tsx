import { ArrowUpRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tier } from '../../../core/contracts/index.js';
import { useSignedIn } from '../../app/guards.js';
import { Button } from '../../components/button.js';
import { useTierChange } from './use-tier-change.js';

const DOWNGRADES: Partial<Record<Tier, Tier>> = { Enterprise: 'Team', Team: 'Professional' };

export function TierButtons(): ReactNode {
  const { account, site } = useSignedIn();
  const { mutate, isPending } = useTierChange();
  const tier = account.subscription_tier;
  const lower = DOWNGRADES[tier];
  if (!site.tier_changes_enabled) return null;
  return (
    <>
      {lower && (
        <Button disabled={isPending} onClick={() => mutate({ tier: lower })}>
          Downgrade to {lower}
        </Button>
      )}
      {tier !== 'Enterprise' && (
        <Button icon={ArrowUpRight} disabled={isPending} onClick={() => mutate({ tier: 'Enterprise' })}>
          Upgrade to Enterprise
        </Button>
      )}
    </>
  );
}
