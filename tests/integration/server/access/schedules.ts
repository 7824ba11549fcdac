import type { Calls, World } from './world.js';

export async function schedulesCalls({ alice, project, lab }: World): Promise<Calls> {
  let made = 0;
  const profile = () => ({ name: `Profile ${made++}`, options: { steps: ['web_crawl'] } });
  const newProfile = async () => ({ id: (await alice.call('createProfile', { project, ...profile() })).id });
  const wish = {
    project,
    name: 'Yearly',
    cron: '0 0 29 2 *',
    targets: [lab.origin],
    profile_id: (await newProfile()).id,
  };
  const { id } = await alice.call('createSchedule', wish);
  const idle = await alice.call('createSchedule', { project, name: 'Idle', cron: wish.cron, tags: ['none'] });
  return {
    listSchedules: ['read', () => ({ project })],
    createSchedule: ['change', () => wish],
    updateSchedule: ['change', () => ({ id, name: 'Renamed' })],
    runSchedule: ['change', () => ({ id: idle.id })],
    deleteSchedule: [
      'change',
      async () => ({ id: (await alice.call('createSchedule', { ...wish, paused: true })).id }),
    ],
    listProfiles: ['read', () => ({ project })],
    createProfile: ['change', () => ({ project, ...profile() })],
    updateProfile: ['change', () => ({ id: wish.profile_id, ...profile() })],
    deleteProfile: ['change', newProfile],
  };
}
