import { ArrowUpRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tier } from '../../../core/shared/contracts/index.js';
import { Button } from '../../components/button.js';
import { useSignedIn } from '../../session/guards.js';
import { useMayChangeTier, useTierChange } from './use-tier-change.js';

const DOWNGRADES: Partial<Record<Tier, Tier>> = { Enterprise: 'Team', Team: 'Professional' };

export function TierButtons(): ReactNode {
  const { account } = useSignedIn();
  const mayChange = useMayChangeTier();
  const { changeTo, isPending } = useTierChange();
  const tier = account.subscription_tier;
  const lower = DOWNGRADES[tier];
  if (!mayChange) return null;
  return (
    <>
      {lower && (
        <Button disabled={isPending} onClick={() => changeTo(lower)}>
          Downgrade to {lower}
        </Button>
      )}
      {tier !== 'Enterprise' && (
        <Button icon={ArrowUpRight} disabled={isPending} onClick={() => changeTo('Enterprise')}>
          Upgrade to Enterprise
        </Button>
      )}
    </>
  );
}
