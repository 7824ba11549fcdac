import { ArrowUpRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tier } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { useSignedIn } from '../../session/guards.js';
import { useMayChangeTier, useTierChange } from './use-tier-change.js';

const DOWNGRADES: Partial<Record<Tier, Tier>> = { Enterprise: 'Team', Team: 'Professional' };

export function TierButtons(): ReactNode {
  const { account } = useSignedIn();
  const mayChange = useMayChangeTier();
  const { changeTo, isPending, confirmation } = useTierChange();
  const tier = account.subscription_tier;
  const lower = DOWNGRADES[tier];
  if (!mayChange) return null;
  return (
    <>
      {lower && (
        <ui.Button disabled={isPending} onClick={() => changeTo(lower)}>
          Downgrade to {lower}
        </ui.Button>
      )}
      {tier !== 'Enterprise' && (
        <ui.Button icon={ArrowUpRight} disabled={isPending} onClick={() => changeTo('Enterprise')}>
          Upgrade to Enterprise
        </ui.Button>
      )}
      {confirmation}
    </>
  );
}
