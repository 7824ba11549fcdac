import type { ReactNode } from 'react';
import { FAMILIES } from '../../../core/shared/catalogue/index.js';
import { tierAllows } from '../../../core/shared/contracts/index.js';
import { ChannelsCard } from '../destinations/channels-card.js';
import { TrackersCard } from '../destinations/trackers-card.js';
import { useProject } from '../projects/current-project.js';
import { ProfilesCard } from './profiles-card.js';
import { SchedulesCard } from './schedules-card.js';

/** The project's automation cards, as far as its tier allows. */
export function Automation(): ReactNode {
  const { tier } = useProject().project;
  return (
    <>
      <SchedulesCard />
      <ProfilesCard />
      {tierAllows(tier, FAMILIES.channel.tier) && <ChannelsCard />}
      {tierAllows(tier, FAMILIES.tracker.tier) && <TrackersCard />}
    </>
  );
}
