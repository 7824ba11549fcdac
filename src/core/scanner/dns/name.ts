import { domainToASCII } from 'node:url';
import type { Subdomain } from '../../shared/contracts/observations.js';
import { domainsOf, enclosingDomain } from '../engine/domains.js';
import type { Plan } from '../engine/plan.js';
import type { Quota, StepContext } from '../engine/step.js';

const LABEL = '[a-z0-9_](?:[a-z0-9_-]{0,61}[a-z0-9_])?';
const NAME = new RegExp(`^${LABEL}(?:\\.${LABEL})*$`);
const MAX_DOMAINS_PER_SCAN = 25;

export function isName(text: string): boolean {
  return text.length <= 253 && NAME.test(text);
}

/** A name as a certificate or a person writes it, in its canonical spelling and without a wildcard. */
export function nameIn(text: string): string | undefined {
  if (isName(text)) return text;
  const bare = text
    .trim()
    .toLowerCase()
    .replace(/^(?:\*?\.)+|\.$/g, '');
  const name = /^[\x20-\x7e]*$/.test(bare) || /[/\\?#@]/.test(bare) ? bare : domainToASCII(bare);
  return isName(name) ? name : undefined;
}

/** The domain of this scan that a name lies under. */
export function rootAbove(name: string, plan: Plan): string | undefined {
  const root = enclosingDomain(name, domainsOf(plan).roots);
  return root === name ? undefined : root;
}

/** Whether a name that was found is a further host for the other steps. */
export function isFurtherHost({ name, addresses }: Subdomain, { scope, plan }: StepContext): boolean {
  return addresses.length > 0 && scope.coversHost(name) && !plan.targets.includes(name);
}

/** Public sources allow few calls, and a long list of targets would take hours. */
export function domainQuota(kind = ''): Quota[] {
  const reason = `More than ${MAX_DOMAINS_PER_SCAN} domains; give the others a scan of their own`;
  return [{ place: `Further domains ${kind}`.trim(), reason, limit: MAX_DOMAINS_PER_SCAN, countedAt: '' }];
}
