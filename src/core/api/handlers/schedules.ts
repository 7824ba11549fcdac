import { chooseProject } from '../../access/projects/access.js';
import {
  chooseProfile,
  deleteProfile,
  listProfiles,
  saveProfile,
} from '../../features/schedules/profiles.js';
import {
  chooseSchedule,
  deleteSchedule,
  describeSchedule,
  listSchedules,
  makeDue,
} from '../../features/schedules/schedules.js';
import type { Handlers } from '../context.js';

export const handlers: Handlers<'schedules'> = {
  listSchedules: async ({ store: { db }, actor }, { project }) => ({
    schedules: await listSchedules(db, (await chooseProject(db, actor, project, 'read')).id),
  }),

  async createSchedule({ store, actor }, { project, ...fields }) {
    const { db } = store;
    const { id } = await chooseProject(db, actor, project, 'change');
    const { createSchedule } = await import('../../features/schedules/save.js');
    return describeSchedule(db, await createSchedule(store, actor, id, fields));
  },

  async updateSchedule({ store, actor }, { id, ...fields }) {
    const { db } = store;
    const before = await chooseSchedule(db, actor, id);
    const { updateSchedule } = await import('../../features/schedules/save.js');
    return describeSchedule(db, await updateSchedule(store, actor, before, fields));
  },

  runSchedule: async ({ store: { db }, actor }, { id }) =>
    describeSchedule(db, await makeDue(db, actor, await chooseSchedule(db, actor, id))),

  deleteSchedule: async ({ store: { db }, actor }, { id }) =>
    deleteSchedule(db, actor, await chooseSchedule(db, actor, id)),

  listProfiles: async ({ store: { db }, actor }, { project }) => ({
    profiles: await listProfiles(db, (await chooseProject(db, actor, project, 'read')).id),
  }),

  async createProfile({ store, actor }, { project, ...fields }) {
    const { id } = await chooseProject(store.db, actor, project, 'change');
    return saveProfile(store, actor, { project_id: id }, fields);
  },

  updateProfile: async ({ store, actor }, { id, ...fields }) =>
    saveProfile(store, actor, await chooseProfile(store.db, actor, id), fields),

  deleteProfile: async ({ store: { db }, actor }, { id }) =>
    deleteProfile(db, actor, await chooseProfile(db, actor, id)),
};
