import { type FreshCredentials, freshCredentialsSchema } from '../contracts/request.js';
import type { Plan } from '../engine/plan.js';
import { parseTarget } from '../net/target.js';
import { listAuthorizations } from '../projects/authorizations.js';
import { getProjectById } from '../projects/projects.js';
import { allowedRestrictedAddresses } from '../settings/settings.js';
import type { Database } from '../store/sql.js';
import { validate } from '../support/validate.js';
import { planAccess } from './plan-access.js';
import { grantsOf } from './plan-scan.js';

export function hasCredentials({ headers, login }: FreshCredentials): boolean {
  return login !== undefined || (headers?.length ?? 0) > 0;
}

/** A stored plan for running again: under today's rules of engagement, and with any credentials given anew. */
export async function renewPlan(db: Database, plan: Plan, given: FreshCredentials): Promise<Plan> {
  const fresh = validate(freshCredentialsSchema, given, 'credentials');
  const project = await getProjectById(db, plan.project.id);
  const confirmed = (await listAuthorizations(db, project.id)).map(({ subject }) => subject);
  const targets = plan.targets.map(parseTarget);
  const access = planAccess({ ...fresh, targets: plan.targets, browser: plan.browser !== 'off' }, targets);

  const replaced = new Set(
    grantsOf(fresh.headers ?? [], [], [])[0]?.headers.map(({ name }) => name.toLowerCase()),
  );
  const kept = plan.headerGrants
    .map((grant) => ({
      ...grant,
      headers: grant.headers.filter(({ name }) => !replaced.has(name.toLowerCase())),
    }))
    .filter(({ headers }) => headers.length > 0);
  return {
    ...plan,
    project: { id: project.id, name: project.name },
    rules: project.rules,
    allowRestricted: await allowedRestrictedAddresses(db),
    authorized: [...new Set([...plan.authorized, ...confirmed])],
    headerGrants: [...kept, ...grantsOf(fresh.headers ?? [], [], plan.targets)],
    login: access.login ?? plan.login,
    proxy: access.proxy ?? plan.proxy,
    clientCertificate: access.clientCertificate ?? plan.clientCertificate,
    browser: access.browser,
    notices: [],
  };
}
