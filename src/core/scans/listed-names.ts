import type { Plan } from '../engine/plan.js';
import { scopeOf } from '../engine/plan-gate.js';
import { parseHost } from '../net/host.js';
import { assertHostLimit, parseTarget } from '../net/target.js';
import { ParapetError } from '../support/errors.js';
import { listSome, truncate } from '../support/text.js';

/** The plan with those names of a list of subdomains that its scope covers. A list widens no scope. */
export function withListedNames(plan: Plan, given: readonly string[]): Plan {
  if (given.length === 0) return plan;
  const scope = scopeOf(plan);
  const names = [...new Set(given.map(nameOf))].filter((name) => !plan.targets.includes(name));
  const inside = names.filter((name) => scope.coversHost(name));
  const outside = names.filter((name) => !scope.coversHost(name));
  const targets = [...plan.targets, ...inside];
  assertHostLimit(targets.map(parseTarget));

  const notice = `Not in scope, and left out of the subdomains: ${listSome(outside, 5)}. Allow them with --scope '*.DOMAIN'.`;
  return {
    ...plan,
    targets,
    listedNames: inside.length,
    notices: [...plan.notices, ...(outside.length > 0 ? [notice] : [])],
  };
}

function nameOf(text: string): string {
  try {
    return parseHost(text.trim());
  } catch {
    throw new ParapetError(`The list of subdomains holds "${truncate(text, 60)}", which is no host name.`);
  }
}
