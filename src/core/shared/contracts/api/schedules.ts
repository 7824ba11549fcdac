import * as z from 'zod';
import { labelSchema } from '../common.js';
import {
  profileOptionsSchema,
  scanProfileSchema,
  scheduleFieldsSchema,
  scheduleSchema,
} from '../schedule.js';
import { DONE, type Endpoints, idSchema, projectRefSchema } from './endpoint.js';

const professional = { access: 'user', tier: 'Professional' } as const;
const one = z.strictObject({ id: idSchema });
const inProject = z.strictObject({ project: projectRefSchema });
const profile = z.strictObject({ name: labelSchema, options: profileOptionsSchema });

const schedule = scheduleFieldsSchema.partial().extend({
  /** Confirms that the caller may test the public hosts that it covers now. */
  authorized: z.boolean().optional(),
});

export const SCHEDULES = {
  listSchedules: {
    method: 'GET',
    path: '/api/v1/schedules',
    summary: "A project's scheduled scans",
    access: 'user',
    input: inProject,
    response: z.object({ schedules: z.array(scheduleSchema) }),
  },
  createSchedule: {
    ...professional,
    method: 'POST',
    path: '/api/v1/schedules',
    summary: 'Have targets, or the assets of some tags, scanned again and again in your name',
    isHeavy: true,
    input: schedule.required({ name: true, cron: true }).extend(inProject.shape),
    response: scheduleSchema,
  },
  updateSchedule: {
    ...professional,
    method: 'PATCH',
    path: '/api/v1/schedules/:id',
    summary: 'Change or pause a schedule. From then on it runs in your name',
    isHeavy: true,
    input: schedule.extend(one.shape),
    response: scheduleSchema,
  },
  runSchedule: {
    ...professional,
    method: 'POST',
    path: '/api/v1/schedules/:id/run',
    summary: 'Make its next run due now',
    input: one,
    response: scheduleSchema,
  },
  deleteSchedule: {
    method: 'DELETE',
    path: '/api/v1/schedules/:id',
    summary: 'Remove a schedule. Its scans stay',
    access: 'user',
    input: one,
    response: DONE,
  },
  listProfiles: {
    method: 'GET',
    path: '/api/v1/scan-profiles',
    summary: "A project's saved scan options",
    access: 'user',
    input: inProject,
    response: z.object({ profiles: z.array(scanProfileSchema) }),
  },
  createProfile: {
    ...professional,
    method: 'POST',
    path: '/api/v1/scan-profiles',
    summary: 'Save scan options under a name',
    input: profile.extend(inProject.shape),
    response: scanProfileSchema,
  },
  updateProfile: {
    ...professional,
    method: 'PUT',
    path: '/api/v1/scan-profiles/:id',
    summary: "Replace a profile's name and options",
    input: profile.extend(one.shape),
    response: scanProfileSchema,
  },
  deleteProfile: {
    method: 'DELETE',
    path: '/api/v1/scan-profiles/:id',
    summary: 'Remove a profile that no schedule uses',
    access: 'user',
    input: one,
    response: DONE,
  },
} as const satisfies Endpoints;
