import * as z from 'zod';
import { labelSchema } from '../common.js';
import {
  profileCredentialsSchema,
  profileOptionsSchema,
  scanProfileSchema,
  scheduleFieldsSchema,
  scheduleSchema,
} from '../schedule.js';
import { idSchema, projectRefSchema, route } from './endpoint.js';

const professional = { access: 'user', tier: 'Professional' } as const;
const one = z.strictObject({ id: idSchema });
const inProject = z.strictObject({ project: projectRefSchema });
const profile = z.strictObject({
  name: labelSchema,
  options: profileOptionsSchema,
  /** Left out, the stored ones stay. Null erases them. */
  credentials: profileCredentialsSchema.nullish(),
});

const schedule = scheduleFieldsSchema.partial().extend({
  /** Confirms that the caller may test the public hosts that it covers now. */
  authorized: z.boolean().optional(),
});

export const SCHEDULES = {
  listSchedules: route('GET', '/api/v1/schedules', {
    summary: "A project's scheduled scans",
    access: 'user',
    follows: ['schedules', 'scans'],
    input: inProject,
    response: z.object({ schedules: z.array(scheduleSchema) }),
  }),
  createSchedule: route('POST', '/api/v1/schedules', {
    ...professional,
    summary: 'Have targets, or the assets of some tags, scanned again and again in your name',
    isHeavy: true,
    input: schedule.required({ name: true, cron: true }).extend(inProject.shape),
    response: scheduleSchema,
  }),
  updateSchedule: route('PATCH', '/api/v1/schedules/:id', {
    ...professional,
    summary: 'Change or pause a schedule. From then on it runs in your name',
    isHeavy: true,
    input: schedule.extend(one.shape),
    response: scheduleSchema,
  }),
  runSchedule: route('POST', '/api/v1/schedules/:id/run', {
    ...professional,
    summary: 'Make its next run due now',
    input: one,
    response: scheduleSchema,
  }),
  deleteSchedule: route('DELETE', '/api/v1/schedules/:id', {
    summary: 'Remove a schedule. Its scans stay',
    access: 'user',
    input: one,
  }),
  listProfiles: route('GET', '/api/v1/scan-profiles', {
    summary: "A project's saved scan options",
    access: 'user',
    follows: ['schedules'],
    input: inProject,
    response: z.object({ profiles: z.array(scanProfileSchema) }),
  }),
  createProfile: route('POST', '/api/v1/scan-profiles', {
    ...professional,
    summary: 'Save scan options, and credentials for one origin, under a name',
    isHeavyWith: ['credentials'],
    input: profile.extend(inProject.shape),
    response: scanProfileSchema,
  }),
  updateProfile: route('PUT', '/api/v1/scan-profiles/:id', {
    ...professional,
    summary: "Replace a profile's name and options",
    isHeavyWith: ['credentials'],
    input: profile.extend(one.shape),
    response: scanProfileSchema,
  }),
  deleteProfile: route('DELETE', '/api/v1/scan-profiles/:id', {
    summary: 'Remove a profile that no schedule uses',
    access: 'user',
    input: one,
  }),
};
