import type { Key } from 'ink';
import { assertHostLimit, parseTarget, splitTargets } from '../../core/platform/net/target.js';
import { parseSubmitRule } from '../../core/platform/net/writes/submit-rule.js';
import { chooseSteps } from '../../core/results/scans/choose-steps.js';
import { isAppPath } from '../../core/scanner/mobile/app-path.js';
import { lineOf, MESSAGES, tierMessage } from '../../core/shared/catalogue/messages.js';
import { PRESETS } from '../../core/shared/catalogue/presets.js';
import { STEP_CATALOGUE, STEP_IDS, type StepId } from '../../core/shared/catalogue/steps.js';
import { type Tier, tierAllows } from '../../core/shared/catalogue/tiers.js';
import type { ScanRequest } from '../../core/shared/contracts/request.js';
import { ParapetError } from '../../core/shared/support/errors.js';
import { editLine, type TextInput } from './text-input.js';

export type Row =
  | { kind: 'target' | 'submit' | 'allow_writes' | 'start' }
  | { kind: 'preset'; label: string; steps: readonly StepId[]; tierRequired: Tier }
  | { kind: 'step'; id: StepId }
  | { kind: 'bulk'; label: 'Select Available' | 'Clear All' };

export const ROWS: readonly Row[] = [
  { kind: 'target' },
  ...PRESETS.map(
    ({ name, steps, tierRequired }): Row => ({ kind: 'preset', label: name, steps, tierRequired }),
  ),
  ...STEP_IDS.map((id): Row => ({ kind: 'step', id })),
  { kind: 'bulk', label: 'Select Available' },
  { kind: 'bulk', label: 'Clear All' },
  { kind: 'submit' },
  { kind: 'allow_writes' },
  { kind: 'start' },
];

export interface FormState {
  tier: Tier;
  row: number;
  target: string;
  cursor: number;
  /** Undefined until the user chooses: the scan then runs what fits the target. */
  chosen: readonly StepId[] | undefined;
  /** Patterns, with spaces between them. */
  submit: TextInput;
  allowsWrites: boolean;
  problem: string | undefined;
  isSubmitted: boolean;
}

export function blankForm(
  tier: Tier,
  chosen: readonly StepId[] | undefined,
  { submit = [], allow_writes = false }: Pick<ScanRequest, 'submit' | 'allow_writes'> = {},
): FormState {
  const text = submit.map((pattern) => pattern.replace(/\s/g, encodeURIComponent)).join(' ');
  const writes = { submit: { text, cursor: text.length }, allowsWrites: allow_writes };
  return { tier, row: 0, target: '', cursor: 0, chosen, ...writes, problem: undefined, isSubmitted: false };
}

export function patternsOf({ submit }: FormState): string[] {
  return submit.text.split(/,?(?:\s+|$)|,(?=\/)/).filter(Boolean);
}

export function isAllowed(id: StepId, tier: Tier): boolean {
  return tierAllows(tier, STEP_CATALOGUE[id].tierRequired);
}

/** The ticked steps. Left to itself, the form ticks what the command line would run. */
export function tickedSteps({ chosen, target, tier }: FormState): readonly StepId[] {
  if (chosen) return chosen;
  try {
    const targets = splitTargets(target).map(parseTarget);
    if (targets.length > 0) return chooseSteps({}, targets, tier).steps;
  } catch (error) {
    if (!(error instanceof ParapetError)) throw error;
  }
  return STEP_IDS.filter((id) => isAllowed(id, tier));
}

/** On a row that is like a button, Enter presses it: starting instead would run steps that were not meant. */
export function enterStarts(row: Row | undefined): boolean {
  return row?.kind !== 'preset' && row?.kind !== 'bulk';
}

export function press(before: FormState, input: string, key: Partial<Key>): FormState {
  const state = { ...before, problem: undefined };
  const row = ROWS[state.row] ?? { kind: 'target' };
  if (key.upArrow || key.downArrow || key.tab) {
    const step = key.upArrow || (key.tab && key.shift) ? -1 : 1;
    return { ...state, row: (state.row + step + ROWS.length) % ROWS.length };
  }
  if (row.kind === 'submit') {
    const { isEntered, ...line } = editLine(state.submit, input, key);
    const edited = { ...state, submit: line };
    return isEntered ? submit(edited) : edited;
  }
  if (row.kind !== 'target') {
    if (key.return && enterStarts(row)) return submit(state);
    return key.return || input === ' ' ? activate(state, row) : before;
  }

  const { text, cursor, isEntered } = editLine({ text: state.target, cursor: state.cursor }, input, key);
  const edited = { ...state, target: text, cursor };
  return isEntered ? submit(edited) : edited;
}

function activate(state: FormState, row: Row): FormState {
  const ticked = tickedSteps(state);
  switch (row.kind) {
    case 'preset':
      if (!tierAllows(state.tier, row.tierRequired))
        return { ...state, problem: lineOf(tierMessage(row.tierRequired)) };
      return {
        ...state,
        chosen: STEP_IDS.filter((id) => row.steps.includes(id) && isAllowed(id, state.tier)),
      };
    case 'step':
      if (!isAllowed(row.id, state.tier))
        return { ...state, problem: lineOf(tierMessage(STEP_CATALOGUE[row.id].tierRequired)) };
      return {
        ...state,
        chosen: ticked.includes(row.id) ? ticked.filter((id) => id !== row.id) : [...ticked, row.id],
      };
    case 'bulk':
      return {
        ...state,
        chosen: row.label === 'Clear All' ? [] : STEP_IDS.filter((id) => isAllowed(id, state.tier)),
      };
    case 'allow_writes':
      return { ...state, allowsWrites: !state.allowsWrites };
    default:
      return submit(state);
  }
}

function submit(state: FormState): FormState {
  let row = 0;
  try {
    const typed = splitTargets(state.target);
    const targets = typed.filter((text) => !isAppPath(text)).map(parseTarget);
    if (typed.length === 0) throw new ParapetError(lineOf(MESSAGES.noTarget));
    assertHostLimit(targets);
    row = ROWS.findIndex(({ kind }) => kind === 'submit');
    for (const pattern of patternsOf(state)) parseSubmitRule(pattern);
  } catch (error) {
    if (error instanceof ParapetError) return { ...state, row, problem: error.message };
    throw error;
  }
  return tickedSteps(state).length === 0
    ? { ...state, problem: lineOf(MESSAGES.noSteps) }
    : { ...state, isSubmitted: true };
}
