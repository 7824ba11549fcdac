import { useAction } from '../../api/hooks.js';
import { toast } from '../../components/toast.js';

export function useTierChange(): ReturnType<typeof useAction<'changeTier'>> {
  return useAction('changeTier', {
    refreshes: ['getAccount', 'listSteps'],
    failure: 'Failed to change tier',
    onSuccess: ({ subscription_tier }) =>
      toast({ title: 'Tier Changed', text: `You are now on the ${subscription_tier} tier.` }),
  });
}
