import { parse as parseDomain } from 'tldts';
import { recordAuthorizations } from '../../access/projects/authorizations.js';
import { type AddressRange, addressAt, classifyAddress, isAddress } from '../../platform/net/address.js';
import { createResolve, type Resolve } from '../../platform/net/dns.js';
import { NetError } from '../../platform/net/errors.js';
import { parseScopeRule, RuleSet } from '../../platform/net/rules.js';
import { formatTarget, parseTarget } from '../../platform/net/target.js';
import type { Database } from '../../platform/store/sql.js';
import type { Plan } from '../../scanner/engine/plan.js';
import type { StepId } from '../../shared/catalogue/steps.js';
import { NEVER_ABORTS } from '../../shared/support/abort.js';
import { AuthorizationRequiredError } from '../../shared/support/errors.js';
import { forEachConcurrently } from '../../shared/support/semaphore.js';

const LOOKUPS_AT_ONCE = 32;

const PASSIVE_STEPS: readonly StepId[] = ['passive_recon', 'github_recon', 'ai'];

/** Whether the plan sends nothing to its targets, and so needs no authorisation. */
export function isPassive({ steps, supportingSteps }: Plan): boolean {
  return [...steps, ...supportingSteps].every((step) => PASSIVE_STEPS.includes(step));
}

/** The plan with the user's authorisation recorded, if given. Throws if it is needed and not given. */
export async function authorizedPlan(
  db: Database,
  plan: Plan,
  confirmedBy: string | undefined,
  signal: AbortSignal = NEVER_ABORTS,
): Promise<Plan> {
  if (confirmedBy !== undefined) return confirmAuthorization(db, plan, confirmedBy);
  const subjects = isPassive(plan) ? [] : await unconfirmedTargets(plan, signal);
  if (subjects.length > 0) throw new AuthorizationRequiredError(subjects);
  return plan;
}

/** The targets that are public and that nobody has confirmed for this project. Only the resolver is asked. */
export async function unconfirmedTargets(
  plan: Pick<Plan, 'targets' | 'authorized' | 'resolver'>,
  signal: AbortSignal,
): Promise<string[]> {
  const resolve = createResolve(plan.resolver);
  const subjects = candidateSubjects(plan);
  const harmless = new Set<string>();
  await forEachConcurrently(subjects, LOOKUPS_AT_ONCE, async (subject) => {
    const isName = parseTarget(subject).kind === 'host' && !isAddress(subject);
    if (isName && !(await isPublicName(subject, resolve, signal))) harmless.add(subject);
  });
  return subjects.filter((subject) => !harmless.has(subject));
}

/** Records the user's authorisation for the plan's targets and for what `--scope` adds, and returns the updated plan. */
export async function confirmAuthorization(db: Database, plan: Plan, confirmedBy: string): Promise<Plan> {
  const subjects = [...new Set([...candidateSubjects(plan), ...plan.widenedBy.map(subjectOfScope)])];
  await recordAuthorizations(db, plan.project.id, subjects, confirmedBy);
  return { ...plan, authorized: [...plan.authorized, ...subjects] };
}

/** The hosts and ranges that are not confirmed yet, and not plainly private. */
function candidateSubjects(plan: Pick<Plan, 'targets' | 'authorized'>): string[] {
  const confirmed = new RuleSet(plan.authorized.map(parseScopeRule));
  const subjects = plan.targets.map(parseTarget).flatMap((target) => {
    if (target.kind === 'range') {
      return confirmed.coversRange(target.range) || !reachesPublic(target.range)
        ? []
        : [formatTarget(target)];
    }
    const isPrivate = isAddress(target.host) ? !isPublic(target.host) : target.host === 'localhost';
    return isPrivate || confirmed.coversHost(target.host) ? [] : [target.host];
  });
  return [...new Set(subjects)];
}

function subjectOfScope(entry: string): string {
  const { host, under, range } = parseScopeRule(entry);
  if (range) return formatTarget({ kind: 'range', range });
  return host ?? `*.${under}`;
}

async function isPublicName(name: string, resolve: Resolve, signal: AbortSignal): Promise<boolean> {
  if (name.endsWith('.invalid')) return false;
  try {
    return (await resolve(name, signal)).some(isPublic);
  } catch (error) {
    if (!(error instanceof NetError)) throw error;
    // It may resolve a moment later, so a name under a real top-level domain counts as public.
    return parseDomain(name).isIcann === true;
  }
}

function reachesPublic({ family, first, last }: AddressRange): boolean {
  return isPublic(addressAt(family, first)) || isPublic(addressAt(family, last));
}

function isPublic(address: string): boolean {
  return classifyAddress(address) === 'public';
}
