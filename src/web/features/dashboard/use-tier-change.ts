import { type Tier, tierAllows } from '../../../core/shared/contracts/index.js';
import { useAction } from '../../api/hooks.js';
import { useSession } from '../../session/session.js';
import { toast, toastError } from '../../support/toast.js';

export function useMayChangeTier(): boolean {
  const { account, site } = useSession();
  return account?.role === 'admin' || site?.tier_changes_enabled === true;
}

export function useTierChange(): { changeTo: (tier: Tier) => void; isPending: boolean } {
  const { account } = useSession();
  const { mutate, isPending } = useAction('changeTier', {
    refreshes: ['getAccount', 'listSteps', 'listProjects'],
    onSuccess: ({ subscription_tier }) =>
      toast({ title: 'Tier Changed', text: `You are now on the ${subscription_tier} tier.` }),
  });
  const changeTo = (tier: Tier): void => {
    const direction = account && tierAllows(account.subscription_tier, tier) ? 'downgrade' : 'upgrade';
    mutate({ tier }, { onError: (error) => toastError(`Failed to ${direction} tier`, error) });
  };
  return { changeTo, isPending };
}
