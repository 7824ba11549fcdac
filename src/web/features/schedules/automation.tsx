import type { ReactNode } from 'react';
import { FAMILIES } from '../../../core/shared/catalogue/index.js';
import { tierAllows } from '../../../core/shared/contracts/index.js';
import { ChannelsCard } from '../destinations/channels-card.js';
import { useProject } from '../projects/current-project.js';
import { ProfilesCard } from './profiles-card.js';
import { SchedulesCard } from './schedules-card.js';

/** The project's automation cards, as far as its tier allows. */
export function Automation(): ReactNode {
  return (
    <>
      <SchedulesCard />
      <ProfilesCard />
      {tierAllows(useProject().project.tier, FAMILIES.channel.tier) && <ChannelsCard />}
    </>
  );
}
