import type { Key } from 'ink';
import { isErrorOfKind, messageOf } from '../../core/shared/support/errors.js';
import { editLine } from './text-input.js';

export type Field = 'email' | 'password' | 'repeat' | 'code';

export type Answers = Partial<Record<Exclude<Field, 'repeat'>, string>>;

export interface LoginState {
  fields: readonly Field[];
  values: Partial<Record<Field, string>>;
  row: number;
  cursor: number;
  problem: string | undefined;
  isBusy: boolean;
}

export function blankLogin(fields: readonly Field[], values: Answers): LoginState {
  return atFirstEmpty({ fields, values, row: 0, cursor: 0, problem: undefined, isBusy: false });
}

export function pressInLogin(state: LoginState, input: string, key: Partial<Key>): LoginState {
  const { fields, values, row, cursor } = state;
  if (state.isBusy) return state;
  if (key.upArrow || key.downArrow || key.tab) {
    const step = key.upArrow || (key.tab && key.shift) ? -1 : 1;
    return focus(state, (row + step + fields.length) % fields.length);
  }
  const field = fields[row] ?? 'email';
  const line = editLine({ text: values[field] ?? '', cursor }, input, key);
  const edited = { ...state, values: { ...values, [field]: line.text }, cursor: line.cursor };
  return line.isEntered ? submit(edited) : edited;
}

/** Asks for the code if that is what was missing, or else for the secrets again. */
export function afterRefusal(state: LoginState, error: unknown): LoginState {
  const { fields, values } = state;
  if (isErrorOfKind(error, 'code_required')) {
    return atFirstEmpty({
      ...state,
      fields: [...new Set([...fields, 'code' as const])],
      isBusy: false,
      problem: undefined,
    });
  }
  const kept = fields.includes('code') ? { ...values, code: undefined } : { email: values.email };
  return atFirstEmpty({
    ...state,
    values: kept,
    isBusy: false,
    problem: `Login Failed: ${messageOf(error)}`,
  });
}

function submit(state: LoginState): LoginState {
  const { fields, values } = state;
  if (fields.some((field) => !values[field])) return atFirstEmpty(state);
  if (fields.includes('repeat') && values.repeat !== values.password) {
    return atFirstEmpty({ ...state, values: { email: values.email }, problem: 'The two passwords differ.' });
  }
  return { ...state, problem: undefined, isBusy: true };
}

function atFirstEmpty(state: LoginState): LoginState {
  return focus(
    state,
    Math.max(
      0,
      state.fields.findIndex((field) => !state.values[field]),
    ),
  );
}

function focus(state: LoginState, row: number): LoginState {
  return { ...state, row, cursor: state.values[state.fields[row] ?? 'email']?.length ?? 0 };
}
