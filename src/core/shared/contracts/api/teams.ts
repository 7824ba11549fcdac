import * as z from 'zod';
import { emailSchema, passwordSchema } from '../account.js';
import { labelSchema, nameSchema, timestampSchema } from '../common.js';
import { projectNameSchema } from '../project.js';
import { invitationSchema, teamRoleSchema, teamSchema } from '../team.js';
import { idSchema, route } from './endpoint.js';

const token = z.string().max(200);

/** Each is about the caller's own team. */
/** The project's name from then on. By default it keeps its own, which gets an addition if it is taken. */
const movedName = projectNameSchema.optional();

export const TEAMS = {
  getTeam: route('GET', '/api/v1/team', {
    summary: "The caller's team, with its members, seats and projects",
    access: 'user',
    follows: ['team', 'site'],
    response: z.object({
      team: teamSchema.nullable(),
      /** Whether an invitation of the caller's lets someone without an account make one. */
      invitations_create_accounts: z.boolean(),
    }),
  }),
  createTeam: route('POST', '/api/v1/team', {
    summary: 'Create a team, with a first project of the same name',
    access: 'session',
    tier: 'Team',
    input: z.strictObject({ name: labelSchema }),
    response: teamSchema,
  }),
  updateTeam: route('PATCH', '/api/v1/team', {
    summary: 'Rename the team, or as its owner hand it to one of its Admins',
    access: 'session',
    endsAccess: true,
    input: z.strictObject({ name: labelSchema.optional(), owner: idSchema.optional() }),
  }),
  deleteTeam: route('DELETE', '/api/v1/team', {
    summary: "Dissolve the team. Its projects become its owner's own",
    access: 'session',
    endsAccess: true,
  }),
  leaveTeam: route('POST', '/api/v1/team/leave', {
    summary: 'Leave the team',
    access: 'session',
    action: null,
    endsAccess: true,
  }),
  setMemberRole: route('PATCH', '/api/v1/team/members/:id', {
    summary: "Change a member's role",
    access: 'session',
    input: z.strictObject({ id: idSchema, role: teamRoleSchema }),
  }),
  removeMember: route('DELETE', '/api/v1/team/members/:id', {
    summary: 'Remove a member',
    access: 'session',
    action: null,
    endsAccess: true,
    input: z.strictObject({ id: idSchema }),
  }),
  shareProject: route('POST', '/api/v1/team/projects', {
    summary: "Give a project of the caller's own to the team",
    access: 'session',
    endsAccess: true,
    input: z.strictObject({ project: idSchema, name: movedName }),
    response: z.object({ name: z.string() }),
  }),
  unshareProject: route('DELETE', '/api/v1/team/projects/:id', {
    summary: "As the team's owner, take a project out of the team",
    access: 'session',
    endsAccess: true,
    input: z.strictObject({ id: idSchema, name: movedName }),
    response: z.object({ name: z.string() }),
  }),
  inviteMember: route('POST', '/api/v1/team/invitations', {
    summary:
      'Invite someone by mail or link. The response is the same whether or not the address has an account',
    access: 'session',
    tier: 'Team',
    input: z.strictObject({
      /** Only the account with this address can accept. */
      email: emailSchema.optional(),
      role: teamRoleSchema.default('analyst'),
      by: z.enum(['link', 'mail']).default('link'),
    }),
    /** The link is shown this once, and not at all if it was mailed. */
    response: invitationSchema.extend({ link: z.string().nullable() }),
  }),
  revokeInvitation: route('DELETE', '/api/v1/team/invitations/:id', {
    summary: 'Withdraw an invitation',
    access: 'session',
    action: null,
    input: z.strictObject({ id: idSchema }),
  }),
  readInvitation: route('POST', '/auth/v1/invitation', {
    summary: 'What an invitation offers',
    access: 'public',
    follows: ['team', 'site'],
    onlyReads: true,
    input: z.strictObject({ token }),
    response: z.object({
      team: z.string(),
      invited_by: z.string(),
      role: teamRoleSchema,
      email: z.string().nullable(),
      expires_at: timestampSchema,
      can_sign_up: z.boolean(),
    }),
  }),
  signUpInvited: route('POST', '/auth/v1/invitation/signup', {
    summary: 'Ask for an account in order to accept an invitation. It answers as sign-up does',
    access: 'public',
    action: 'other',
    input: z.strictObject({
      token,
      email: emailSchema,
      password: passwordSchema,
      full_name: nameSchema.optional(),
    }),
    response: z.object({ confirm_by_mail: z.boolean() }),
  }),
  acceptInvitation: route('POST', '/auth/v1/invitation/accept', {
    summary: 'Join a team',
    access: 'session',
    action: 'other',
    input: z.strictObject({ token }),
    response: teamSchema,
  }),
};
