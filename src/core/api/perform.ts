import {
  type ApiGroup,
  type CallName,
  DONE,
  endpointOf,
  groupOf,
  OK,
  type ResponseOf,
} from '../shared/contracts/api/index.js';
import { validate } from '../shared/support/validate.js';
import type { Context, Handlers } from './context.js';
import { withinTeamRole } from './team-role.js';

// Loaded by group, so that listing findings does not load the scanners.
const HANDLERS: { [Group in ApiGroup]: () => Promise<{ handlers: Handlers<Group> }> } = {
  site: () => import('./handlers/site.js'),
  identity: () => import('./handlers/identity.js'),
  projects: () => import('./handlers/projects.js'),
  scans: () => import('./handlers/scans.js'),
  findings: () => import('./handlers/findings.js'),
  reports: () => import('./handlers/reports.js'),
  statistics: () => import('./handlers/statistics.js'),
  feeds: () => import('./handlers/feeds.js'),
  admin: () => import('./handlers/admin.js'),
  assets: () => import('./handlers/assets.js'),
  schedules: () => import('./handlers/schedules.js'),
  monitoring: () => import('./handlers/monitoring.js'),
  warnings: () => import('./handlers/warnings.js'),
  siem: () => import('./handlers/siem.js'),
  tickets: () => import('./handlers/tickets.js'),
  notifications: () => import('./handlers/notifications.js'),
  compliance: () => import('./handlers/compliance.js'),
  teams: () => import('./handlers/teams.js'),
  sso: () => import('./handlers/sso.js'),
  content: () => import('./handlers/content.js'),
  operations: () => import('./handlers/operations.js'),
  changes: () => import('./handlers/changes.js'),
};

/** Checks a call's input and makes the call, for a caller whom `admit` has let in. */
export async function perform<Name extends CallName>(
  context: Context,
  name: Name,
  input: unknown,
): Promise<ResponseOf<Name>> {
  const { handlers } = await HANDLERS[groupOf(name)]();
  // Each group's type checks its handlers against the contracts, but a lookup by name loses that type.
  const handler = (handlers as Record<Name, unknown>)[name] as (
    context: Context,
    input: unknown,
  ) => Promise<ResponseOf<Name>>;
  const endpoint = endpointOf(name);
  const checked = validate(endpoint.input, input, 'request');
  const response = await withinTeamRole(context, name, (bound) => handler(bound, checked));
  return endpoint.response === DONE ? (OK as ResponseOf<Name>) : response;
}
