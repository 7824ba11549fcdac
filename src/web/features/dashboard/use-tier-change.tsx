import { type ReactNode, useState } from 'react';
import { seatsOf } from '../../../core/shared/catalogue/teams.js';
import { plural } from '../../../core/shared/catalogue/units.js';
import { type Tier, tierAllows } from '../../../core/shared/contracts/index.js';
import { call } from '../../api/client.js';
import { useAction } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { useSession } from '../../session/session.js';
import { toast, toastError } from '../../support/toast.js';

const ConfirmDialog = ui.onDemand(async () => (await import('../../components/dialog.js')).ConfirmDialog);

export function useMayChangeTier(): boolean {
  const { account, site } = useSession();
  return account?.role === 'admin' || site?.tier_changes_enabled === true;
}

/** How many members of the user's own team a change to this tier would leave without a seat. */
async function seatsLostOn(tier: Tier): Promise<number> {
  const { team } = await call('getTeam', {});
  if (!team?.you.is_owner) return 0;
  return Math.max(0, team.members.filter(({ has_seat }) => has_seat).length - (seatsOf(tier) ?? Infinity));
}

/** The caller renders `confirmation`. */
export function useTierChange(): {
  changeTo: (tier: Tier) => void;
  isPending: boolean;
  confirmation: ReactNode;
} {
  const [question, setQuestion] = useState<{ tier: Tier; lost: number }>();
  const { account } = useSession();
  const { mutate, isPending } = useAction('changeTier', {
    refreshes: ['getAccount', 'listSteps', 'listProjects'],
    onSuccess: ({ subscription_tier }) =>
      toast({ title: 'Tier Changed', text: `You are now on the ${subscription_tier} tier.` }),
  });
  const isLower = (tier: Tier): boolean => Boolean(account && tierAllows(account.subscription_tier, tier));
  const fail = (tier: Tier) => (error: Error) =>
    toastError(`Failed to ${isLower(tier) ? 'downgrade' : 'upgrade'} tier`, error);
  const change = (tier: Tier): void => {
    setQuestion(undefined);
    mutate({ tier }, { onError: fail(tier) });
  };
  const changeTo = (tier: Tier): void => {
    if (!isLower(tier)) change(tier);
    else
      seatsLostOn(tier).then((lost) => (lost > 0 ? setQuestion({ tier, lost }) : change(tier)), fail(tier));
  };
  const confirmation = question && (
    <ConfirmDialog
      title={`Downgrade to ${question.tier}?`}
      description={`Your team has your tier. ${plural(question.lost, 'member')} would lose their seat, and its projects, until you upgrade again.`}
      action="Downgrade"
      onConfirm={() => change(question.tier)}
      onClose={() => setQuestion(undefined)}
    />
  );
  return { changeTo, isPending, confirmation };
}
