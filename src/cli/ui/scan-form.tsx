import { Box, type Key, render, Text, useApp, useInput } from 'ink';
import { type ReactElement, useEffect, useReducer } from 'react';
import { splitTargets } from '../../core/platform/net/target.js';
import { chooseSteps } from '../../core/results/scans/choose-steps.js';
import { STEP_CATALOGUE } from '../../core/shared/catalogue/steps.js';
import { type Tier, tierAllows } from '../../core/shared/catalogue/tiers.js';
import type { ScanRequest } from '../../core/shared/contracts/request.js';
import { printable } from '../../core/shared/support/text.js';
import { Interrupted } from '../support/exit.js';
import {
  blankForm,
  enterStarts,
  type FormState,
  patternsOf,
  press,
  ROWS,
  type Row,
  tickedSteps,
} from './form-state.js';
import type { TextInput } from './text-input.js';

const HEADINGS: Partial<Record<Row['kind'], string>> = {
  preset: 'Presets',
  step: 'Steps',
  submit: 'Writes',
  start: '',
};

// The border, title, target, headings, problem and help, and one line to spare.
const FRAME_LINES = 14;

interface ScanFormProps {
  initial: FormState;
  /** Of the terminal, in lines. */
  height?: number;
  onSubmit(state: FormState): void;
}

export function ScanForm({ initial, height = Infinity, onSubmit }: ScanFormProps): ReactElement {
  const { exit } = useApp();
  const [state, onKey] = useReducer(
    (before: FormState, [input, key]: [string, Key]) => press(before, input, key),
    initial,
  );
  useInput((input, key) => (key.escape ? exit() : onKey([input, key])));
  useEffect(() => {
    if (!state.isSubmitted) return;
    onSubmit(state);
    exit();
  }, [state, onSubmit, exit]);

  if (state.isSubmitted) return <Box />;
  // The target always shows; on a short terminal the rest scrolls with the focus.
  const room = Math.max(3, height - FRAME_LINES);
  const first = Math.max(1, state.row - room + 1);
  const isShown = (index: number): boolean => index === 0 || (index >= first && index < first + room);
  return (
    <Box flexDirection="column" borderStyle="round" borderColor="cyan" paddingX={1}>
      <Text bold>Start New Scan</Text>
      {ROWS.map((row, index) => {
        if (!isShown(index)) return null;
        const heading = ROWS[index - 1]?.kind === row.kind ? undefined : HEADINGS[row.kind];
        const isFocused = index === state.row;
        return (
          <Box key={JSON.stringify(row)} flexDirection="column" marginTop={heading === undefined ? 0 : 1}>
            {heading && <Text bold>{heading}</Text>}
            <Text
              color={isFocused ? 'cyan' : undefined}
              wrap={row.kind === 'target' || row.kind === 'submit' ? 'wrap' : 'truncate'}
            >
              {isFocused ? '❯ ' : '  '}
              <RowContent row={row} state={state} isFocused={isFocused} />
            </Text>
          </Box>
        );
      })}
      <Text color="red">{printable(state.problem ?? ' ')}</Text>
      <Text dimColor>
        ↑↓ move · {enterStarts(ROWS[state.row]) ? 'Space choose · Enter start' : 'Space or Enter choose'} ·
        Esc quit{isShown(ROWS.length - 1) ? '' : ' · more below'}
      </Text>
    </Box>
  );
}

function Line({
  label,
  text,
  cursor,
  hint,
  isFocused,
}: TextInput & { label: string; hint: string; isFocused: boolean }): ReactElement {
  return (
    <Text>
      {label}: {printable(text.slice(0, cursor))}
      <Text inverse={isFocused}>{printable(text[cursor] ?? ' ')}</Text>
      {printable(text.slice(cursor + 1))}
      {text === '' && <Text dimColor>{hint}</Text>}
    </Text>
  );
}

interface RowContentProps {
  row: Row;
  state: FormState;
  isFocused: boolean;
}

function RowContent({ row, state, isFocused }: RowContentProps): ReactElement {
  const note = (required: Tier, otherwise: string): ReactElement =>
    tierAllows(state.tier, required) ? (
      <Text dimColor>{otherwise}</Text>
    ) : (
      <Text color="yellow">{required}+ Required</Text>
    );

  switch (row.kind) {
    case 'target':
      return (
        <Line
          label="Target"
          text={state.target}
          cursor={state.cursor}
          hint="a URL, host, host:port or range"
          isFocused={isFocused}
        />
      );
    case 'submit':
      return (
        <Line
          label="Submit to"
          {...state.submit}
          hint="paths such as /contact; by default nothing is changed"
          isFocused={isFocused}
        />
      );
    case 'allow_writes':
      return (
        <Text>
          [{state.allowsWrites ? 'x' : ' '}] {'Allow all writes'.padEnd(24)}
          <Text dimColor>Every form and action link, PUT, PATCH and DELETE</Text>
        </Text>
      );
    case 'preset':
      return (
        <Text>
          {row.label.padEnd(28)}
          {note(row.tierRequired, row.steps.map((id) => STEP_CATALOGUE[id].name).join(', '))}
        </Text>
      );
    case 'step': {
      const { name, description, tierRequired } = STEP_CATALOGUE[row.id];
      return (
        <Text>
          [{tickedSteps(state).includes(row.id) ? 'x' : ' '}] {name.padEnd(24)}
          {note(tierRequired, description)}
        </Text>
      );
    }
    case 'bulk':
      return <Text>{row.label}</Text>;
    case 'start':
      return <Text bold>Start Scan</Text>;
  }
}

/** Asks for the target, the steps and the writes. Whatever else the request says stays. */
export async function fillInForm(
  { steps, type, preset, ...request }: ScanRequest,
  tier: Tier,
): Promise<ScanRequest> {
  const hasChosen = [steps, type, preset].some((way) => way !== undefined);
  const chosen = hasChosen ? chooseSteps({ steps, type, preset }, [], tier).steps : undefined;

  let answers: FormState | undefined;
  const onSubmit = (state: FormState): void => {
    answers = state;
  };
  await render(
    <ScanForm initial={blankForm(tier, chosen, request)} height={process.stderr.rows} onSubmit={onSubmit} />,
    {
      stdout: process.stderr,
    },
  ).waitUntilExit();
  if (!answers) throw new Interrupted();
  return {
    ...request,
    targets: splitTargets(answers.target),
    steps: answers.chosen && [...answers.chosen],
    submit: patternsOf(answers),
    allow_writes: answers.allowsWrites,
  };
}
