import type { ReactNode } from 'react';
import type { PricingPlan } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { useSession } from '../../session/session.js';
import { useMayChangeTier, useTierChange } from '../dashboard/use-tier-change.js';
import { TO_SIGN_UP } from './calls-to-action.js';

function Note({ children }: { children: string }): ReactNode {
  return <p className="grid h-8.5 place-items-center rounded-md bg-subtle text-muted text-sm">{children}</p>;
}

export function PlanButton({ plan: { name, tier, popular } }: { plan: PricingPlan }): ReactNode {
  const { account } = useSession();
  const mayChange = useMayChangeTier();
  const { changeTo, isPending, confirmation } = useTierChange();
  const variant = popular ? 'primary' : 'secondary';
  if (!tier) return <Note>Ask your admin</Note>;
  if (!account) {
    return (
      <ui.ButtonLink
        to="/auth"
        state={{ ...TO_SIGN_UP, next: tier === 'Free' ? '/dashboard' : '/#pricing' }}
        variant={variant}
      >
        Choose {name}
      </ui.ButtonLink>
    );
  }
  if (account.subscription_tier === tier) return <Note>Your current plan</Note>;
  if (!mayChange) return <Note>Ask your admin</Note>;
  return (
    <>
      <ui.Button variant={variant} busy={isPending} onClick={() => changeTo(tier)}>
        Choose {name}
      </ui.Button>
      {confirmation}
    </>
  );
}
