import { Box, render, Text, useApp, useInput } from 'ink';
import { type ReactElement, useEffect, useState } from 'react';
import { ParapetError } from '../../core/shared/support/errors.js';
import { printable } from '../../core/shared/support/text.js';
import { Interrupted } from '../support/exit.js';
import {
  type Answers,
  afterRefusal,
  blankLogin,
  type Field,
  type LoginState,
  pressInLogin,
} from './login-state.js';

const LABELS: Record<Field, string> = { email: 'Email', password: 'Password', repeat: 'Again', code: 'Code' };

/** Errors after which the form asks again. */
const WORTH_ANOTHER_TRY = ['invalid', 'unauthenticated', 'code_required'];

interface LoginFormProps {
  title: string;
  initial: LoginState;
  onSubmit(answers: Answers): Promise<void>;
}

function LoginForm({ title, initial, onSubmit }: LoginFormProps): ReactElement {
  const { exit } = useApp();
  const [state, setState] = useState(initial);
  useInput((input, key) => (key.escape ? exit() : setState((before) => pressInLogin(before, input, key))));
  useEffect(() => {
    if (!state.isBusy) return;
    const { email, password, code } = state.values;
    onSubmit({ email, password, code }).then(
      () => exit(),
      (error: Error) => {
        if (error instanceof ParapetError && WORTH_ANOTHER_TRY.includes(error.kind))
          setState(afterRefusal(state, error));
        else exit(error);
      },
    );
  }, [state, onSubmit, exit]);

  const help = state.fields.includes('code')
    ? 'The code of your authenticator, or a recovery code'
    : 'Enter go on · Esc quit';
  return (
    <Box flexDirection="column" borderStyle="round" borderColor="cyan" paddingX={1}>
      <Text bold>{printable(title)}</Text>
      {state.fields.map((field, row) => (
        <FieldRow
          key={field}
          field={field}
          value={state.values[field] ?? ''}
          cursor={row === state.row ? state.cursor : undefined}
        />
      ))}
      <Text color="red">{printable(state.problem ?? ' ')}</Text>
      <Text dimColor>{state.isBusy ? 'Logging in...' : help}</Text>
    </Box>
  );
}

interface FieldRowProps {
  field: Field;
  value: string;
  cursor: number | undefined;
}

function FieldRow({ field, value, cursor }: FieldRowProps): ReactElement {
  const shown = field === 'password' || field === 'repeat' ? '•'.repeat(value.length) : value;
  const at = cursor ?? shown.length;
  return (
    <Text color={cursor === undefined ? undefined : 'cyan'}>
      {cursor === undefined ? '  ' : '❯ '}
      {`${LABELS[field]}:`.padEnd(10)}
      {shown.slice(0, at)}
      <Text inverse={cursor !== undefined}>{shown[at] ?? ' '}</Text>
      {shown.slice(at + 1)}
    </Text>
  );
}

/** Asks until `submit` takes the answers. */
export async function fillInLogin<Result>(
  title: string,
  fields: readonly Field[],
  known: Answers,
  submit: (answers: Answers) => Promise<Result>,
): Promise<Result> {
  let outcome: { result: Result } | undefined;
  const onSubmit = async (answers: Answers): Promise<void> => {
    outcome = { result: await submit(answers) };
  };
  const form = <LoginForm title={title} initial={blankLogin(fields, known)} onSubmit={onSubmit} />;
  await render(form, { stdout: process.stderr }).waitUntilExit();
  if (!outcome) throw new Interrupted();
  return outcome.result;
}
