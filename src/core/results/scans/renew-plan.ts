import { type Actor, isAtFolder } from '../../access/accounts/actor.js';
import { listAuthorizations } from '../../access/projects/authorizations.js';
import { getProjectById } from '../../access/projects/projects.js';
import { type Header, parseHeader, without } from '../../platform/net/credentials.js';
import { parseTarget } from '../../platform/net/target.js';
import { readSettings } from '../../platform/settings/settings.js';
import type { Database } from '../../platform/store/sql.js';
import type { Plan } from '../../scanner/engine/plan.js';
import { type FreshCredentials, freshCredentialsSchema } from '../../shared/contracts/request.js';
import { shownTarget } from '../../shared/redaction/shown-target.js';
import { ForbiddenError } from '../../shared/support/errors.js';
import { validate } from '../../shared/support/validate.js';
import { confine } from './confine.js';
import { planAccess } from './plan-access.js';
import { planCallback } from './plan-callback.js';
import { planSources } from './plan-sources.js';

export function hasCredentials({
  headers = [],
  login,
  storage_state,
  identities = [],
  client_certificate,
}: FreshCredentials): boolean {
  return [login, storage_state, client_certificate, ...headers, ...identities].some(
    (one) => one !== undefined,
  );
}

/** A stored plan under today's rules of engagement. */
export async function renewPlanRules(db: Database, plan: Plan): Promise<Plan> {
  const project = await getProjectById(db, plan.project.id);
  const confirmed = (await listAuthorizations(db, project.id)).map(({ subject }) => subject);
  return {
    ...plan,
    project: { id: project.id, name: project.name },
    rules: project.rules,
    allowRestricted: (await readSettings(db)).allow_restricted,
    sources: await planSources(db),
    authorized: [...new Set([...plan.authorized, ...confirmed])],
  };
}

/** A stored plan for a user to run again, with any credentials given again. */
export async function renewPlan(
  db: Database,
  plan: Plan,
  given: FreshCredentials,
  actor: Actor,
): Promise<Plan> {
  const fresh = validate(freshCredentialsSchema, given, 'credentials');
  const isOthers = plan.createdBy !== actor.id;
  assertNoDetour(plan, fresh, actor);
  const targets = plan.targets.map(parseTarget);
  // Another user's choice of page must not get this user's password.
  const url = fresh.login?.url ?? (isOthers ? undefined : plan.identities[0]?.login?.url);
  if (fresh.login) fresh.login.url = url;
  const access = await planAccess(
    { ...fresh, targets: plan.targets, browser: plan.browser !== 'off' },
    targets,
  );

  const headers = (fresh.headers ?? []).map(parseHeader);
  const identities = renewIdentities(plan, fresh, access.identities);
  const [first, ...others] = identities;
  // A fresh header is the first identity's: the others must not come to share it.
  const withHeaders =
    first && (others.length > 0 || first.headers.length > 0)
      ? { identities: [{ ...first, headers: [...without(first.headers, headers), ...headers] }, ...others] }
      : { identities, headerGrants: renewGrants(plan, headers) };
  const renewed = {
    ...(await renewPlanRules(db, plan)),
    // A plan with one user's files or credentials and another's credentials or proxy belongs to neither.
    createdBy: isOthers && (hasCredentials(fresh) || fresh.proxy !== undefined) ? '' : plan.createdBy,
    ...withHeaders,
    github: githubFor(plan, fresh, actor),
    proxy: access.proxy ?? plan.proxy,
    clientCertificate: access.clientCertificate ?? plan.clientCertificate,
    callback: (await planCallback(db, fresh, actor)) ?? plan.callback,
    browser: access.browser,
    notices: [],
  };
  return confine(db, renewed, actor);
}

/** A proxy sees all that is sent, and a resolver decides where it goes. */
function assertNoDetour(plan: Plan, fresh: FreshCredentials, actor: Actor): void {
  const isOthers = plan.createdBy !== actor.id;
  const isClosed = isOthers ? holdsSecrets(plan) : plan.hasStoredCredentials;
  if (fresh.proxy !== undefined && isClosed && !isAtFolder(actor)) {
    throw new ForbiddenError(
      `The scan holds ${isOthers ? "another user's" : "a profile's"} credentials, which a proxy of yours would see. Leave the proxy out, or start a scan of your own.`,
    );
  }
  const detour = plan.proxy && fresh.proxy === undefined ? 'proxy' : plan.resolver !== null && 'resolver';
  if (isOthers && detour && hasCredentials(fresh)) {
    throw new ForbiddenError(
      `The scan goes through another user's ${detour}, which could get hold of your credentials. Start a scan of your own.`,
    );
  }
}

/** Whether the plan sends its targets anything that its reports do not show. */
function holdsSecrets(plan: Plan): boolean {
  return (
    plan.clientCertificate !== null ||
    plan.identities.length + plan.headerGrants.length + Object.keys(plan.apiValues).length > 0 ||
    // A recording of a session holds its tokens.
    plan.apiDescriptions.some((one) => 'content' in one || shownTarget(one.url) !== one.url) ||
    plan.targets.some((target) => shownTarget(target) !== target)
  );
}

/** Fresh identities replace the stored ones. A fresh login or saved session alone is the first identity's. */
function renewIdentities(
  { identities: [first, ...others] }: Plan,
  fresh: FreshCredentials,
  planned: Plan['identities'],
): Plan['identities'] {
  if (!first || fresh.identities?.length) return planned;
  return [{ ...(planned[0] ?? first), name: first.name, headers: first.headers }, ...others];
}

function renewGrants({ headerGrants, targets }: Plan, headers: Header[]): Plan['headerGrants'] {
  const kept = headerGrants.map((grant) => ({ ...grant, headers: without(grant.headers, headers) }));
  return [...kept, { targets, headers }].filter((grant) => grant.headers.length > 0);
}

/** Only the user whose credentials a scan holds decides what is changed with them. */
export function assertMayAddWrites(plan: Plan, actor: Actor): void {
  if (plan.createdBy === actor.id || isAtFolder(actor)) return;
  if (holdsSecrets(plan) || plan.proxy?.authorization) {
    throw new ForbiddenError(
      "The scan holds another user's credentials or files, and only that user can allow writes with them. Ask them, or start a scan of your own.",
    );
  }
}

function githubFor(
  { github }: Plan,
  { github_token: token }: FreshCredentials,
  { id }: Actor,
): Plan['github'] {
  if (token !== undefined) return { token, owner: id };
  return github?.owner === id ? github : null;
}
