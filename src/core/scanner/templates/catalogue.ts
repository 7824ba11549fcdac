import type { Plan } from '../engine/plan.js';
import type { Unit } from '../engine/step.js';
import { wantedOf } from '../engine/wanted-checks.js';
import { readTemplates, type TemplateSet } from './read-templates.js';
import { type Signature, signatureOf } from './signature.js';
import { BUILT_IN_SIGNATURES } from './signatures/index.js';
import { templateSchema } from './template.js';

let builtIn: readonly Signature[] | undefined;
const setsByPlan = new WeakMap<Plan, TemplateSet>();

export function builtInSignatures(): readonly Signature[] {
  builtIn ??= BUILT_IN_SIGNATURES.map(({ template, isFeature }) =>
    signatureOf(templateSchema.parse(template), { isFeature }),
  );
  return builtIn;
}

export function userTemplatesOf(plan: Plan): TemplateSet {
  const set = setsByPlan.get(plan) ?? readTemplates(plan.templates);
  setsByPlan.set(plan, set);
  return set;
}

export function wantedSignatures(signatures: readonly Signature[], unit: Unit): Signature[] {
  const wanted = new Set(
    wantedOf(
      signatures.map(({ check }) => check),
      unit,
    ),
  );
  return signatures.filter(({ check }) => wanted.has(check));
}

export function signaturesOf(plan: Plan): Signature[] {
  return [...builtInSignatures(), ...userTemplatesOf(plan).signatures];
}
