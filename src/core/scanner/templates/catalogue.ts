import { type Plan, skipsCheck } from '../engine/plan.js';
import type { Unit } from '../engine/step.js';
import { readTemplates, type TemplateSet } from './format/read-templates.js';
import { templateSchema } from './format/template.js';
import { checkIdsOf, checkOf, type Signature } from './signature.js';
import { BUILT_IN_SIGNATURES } from './signatures/index.js';

let builtIn: readonly Signature[] | undefined;
const setsByPlan = new WeakMap<Plan, TemplateSet>();

export function builtInSignatures(): readonly Signature[] {
  builtIn ??= BUILT_IN_SIGNATURES.map(({ template: written, isFeature }) => {
    const template = templateSchema.parse(written);
    return { template, source: 'built-in', check: checkOf(template, true), isFeature, pages: [] };
  });
  return builtIn;
}

export function userTemplatesOf(plan: Plan): TemplateSet {
  const set = setsByPlan.get(plan) ?? readTemplates(plan.templates);
  setsByPlan.set(plan, set);
  return set;
}

/** In a retest those of its findings, and in a scan all that the user has not skipped. */
export function wantedSignatures(signatures: readonly Signature[], unit: Unit): Signature[] {
  const { plan, onlyChecks } = unit;
  if (onlyChecks) return signatures.filter((one) => checkIdsOf(one).some((id) => onlyChecks.has(id)));
  const skipped = signatures.flatMap(checkIdsOf).filter((id) => skipsCheck(plan, id));
  if (skipped.length > 0) unit.cover({ status: 'skipped', checks: skipped });
  return signatures.filter((one) => !checkIdsOf(one).some((id) => skipped.includes(id)));
}

/** In a retest, a finding whose template is gone is not fixed. */
export function coverMissing(
  signatures: readonly Signature[],
  unit: Unit,
  others: readonly string[] = [],
): void {
  const known = new Set([...signatures.flatMap(checkIdsOf), ...others]);
  const checks = [...(unit.onlyChecks ?? [])].filter((id) => !known.has(id));
  if (checks.length > 0)
    unit.cover({ status: 'skipped', reason: "The finding's template was not given, or is skipped", checks });
}
