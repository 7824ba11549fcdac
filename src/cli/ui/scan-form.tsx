import { Box, type Key, render, Text, useApp, useInput } from 'ink';
import { type ReactElement, useEffect, useReducer } from 'react';
import { STEP_CATALOGUE } from '../../core/catalogue/steps.js';
import { type Tier, tierAllows } from '../../core/catalogue/tiers.js';
import type { ScanRequest } from '../../core/contracts/request.js';
import { splitTargets } from '../../core/net/target.js';
import { chooseSteps } from '../../core/scans/choose-steps.js';
import { printable } from '../../core/support/text.js';
import { Interrupted } from '../exit.js';
import { blankForm, type FormState, press, ROWS, type Row, tickedSteps } from './form-state.js';

const HEADINGS: Partial<Record<Row['kind'], string>> = { preset: 'Presets', step: 'Steps', start: '' };

// The border, title, target, headings, problem and help, and one line to spare.
const FRAME_LINES = 12;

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
            <Text color={isFocused ? 'cyan' : undefined} wrap={row.kind === 'target' ? 'wrap' : 'truncate'}>
              {isFocused ? '❯ ' : '  '}
              <RowContent row={row} state={state} isFocused={isFocused} />
            </Text>
          </Box>
        );
      })}
      <Text color="red">{printable(state.problem ?? ' ')}</Text>
      <Text dimColor>
        ↑↓ move · Space choose · Enter start · Esc quit{isShown(ROWS.length - 1) ? '' : ' · more below'}
      </Text>
    </Box>
  );
}

function RowContent({
  row,
  state,
  isFocused,
}: {
  row: Row;
  state: FormState;
  isFocused: boolean;
}): ReactElement {
  const note = (required: Tier, otherwise: string): ReactElement =>
    tierAllows(state.tier, required) ? (
      <Text dimColor>{otherwise}</Text>
    ) : (
      <Text color="yellow">{required}+ Required</Text>
    );

  switch (row.kind) {
    case 'target':
      return (
        <Text>
          Target: {state.target.slice(0, state.cursor)}
          <Text inverse={isFocused}>{state.target[state.cursor] ?? ' '}</Text>
          {state.target.slice(state.cursor + 1)}
          {state.target === '' && <Text dimColor>a URL, host, host:port or range</Text>}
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

/** Asks for the target and the steps. Whatever else the request says stays. */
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
    <ScanForm initial={blankForm(tier, chosen)} height={process.stderr.rows} onSubmit={onSubmit} />,
    {
      stdout: process.stderr,
    },
  ).waitUntilExit();
  if (!answers) throw new Interrupted();
  return { ...request, targets: splitTargets(answers.target), steps: answers.chosen && [...answers.chosen] };
}
