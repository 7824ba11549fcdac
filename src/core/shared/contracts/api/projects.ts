import * as z from 'zod';
import { LIMITS } from '../../catalogue/limits.js';
import { tierSchema } from '../account.js';
import { severitySchema } from '../finding.js';
import { authorizationSchema, dueDaysSchema, projectRulesSchema, projectSchema } from '../project.js';
import { engagementSchema } from '../report.js';
import { workerLabelSchema } from '../worker.js';
import { idSchema, projectRefSchema, route } from './endpoint.js';

export const projectEntrySchema = projectSchema.extend({
  /** The e-mail address of the account that it belongs to, or `owner`. */
  owner: z.string(),
  is_own: z.boolean(),
  /** The name of the team that shares it. */
  team: z.string().nullable(),
  /** The caller's tier in it: their own, or in their team's projects the team's if that is higher. */
  tier: tierSchema,
  /** False where the caller sees it as a moderator, or as an Auditor of its team. */
  can_change: z.boolean(),
  /** False for an Auditor, who only reads. */
  can_triage: z.boolean(),
  /** It has neither a scan nor a finding. */
  is_empty: z.boolean(),
  /** Beside its owner. */
  members: z.array(z.string()),
  authorizations: z.array(authorizationSchema),
});
export type ProjectEntry = z.infer<typeof projectEntrySchema>;

const rules = z.array(z.string().max(LIMITS.urlLength)).max(LIMITS.rulesPerProject).optional();

const changes = {
  allow: rules,
  hours: rules,
  /** `default` takes the label off. */
  worker: workerLabelSchema.optional(),
  timezone: projectRulesSchema.shape.timezone.optional(),
  description: z.string().max(2000).optional(),
  due_days: z.partialRecord(severitySchema, dueDaysSchema.valueType).optional(),
  engagement: engagementSchema.partial().optional(),
  /** E-mail addresses. Only an admin sets them, since a refusal would tell which have an account. */
  members: z.array(z.string()).max(1000).optional(),
};

/** Long lists and a logo are slow to validate. */
const SLOW = ['allow', 'hours', 'due_days', 'members', 'engagement'];

export const PROJECTS = {
  listProjects: route('GET', '/api/v1/projects', {
    summary: "The caller's projects. With `all`, a moderator or admin gets everyone's",
    access: 'user',
    follows: ['projects', 'team', 'scans', 'findings'],
    input: z.strictObject({ all: z.boolean().optional() }),
    response: z.object({ projects: z.array(projectEntrySchema) }),
  }),
  getProject: route('GET', '/api/v1/project', {
    summary: 'A project by its name or id, or else the default one',
    access: 'user',
    follows: ['projects', 'team', 'scans', 'findings'],
    input: z.strictObject({ project: projectRefSchema }),
    response: projectEntrySchema,
  }),
  createProject: route('POST', '/api/v1/projects', {
    summary: 'Create a project',
    access: 'user',
    isLarge: true,
    isHeavyWith: SLOW,
    input: z.strictObject({
      name: z.string(),
      /** Makes it a project of the caller's team, of which they must be an Admin. */
      team: z.boolean().optional(),
      ...changes,
    }),
    response: projectEntrySchema,
  }),
  updateProject: route('PATCH', '/api/v1/projects/:id', {
    summary: 'Change a project. What is left out stays as it is',
    access: 'user',
    isLarge: true,
    isHeavyWith: SLOW,
    input: z.strictObject({ id: idSchema, name: z.string().optional(), ...changes }),
    response: projectEntrySchema,
  }),
  exportProject: route('GET', '/api/v1/projects/:id/export', {
    summary: "A project's findings, history, attachments, assets, reports and logs, as one ZIP",
    access: 'user',
    isHeavy: true,
    input: z.strictObject({ id: idSchema }),
    response: 'file',
  }),
  purgeProject: route('DELETE', '/api/v1/projects/:id', {
    summary: 'Erase a project with all that it holds, for good',
    access: 'user',
    isHeavy: true,
    endsAccess: true,
    input: z.strictObject({ id: idSchema }),
  }),
};
