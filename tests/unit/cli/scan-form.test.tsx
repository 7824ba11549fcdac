import { render } from 'ink-testing-library';
import { expect, test } from 'vitest';
import {
  blankForm,
  type FormState,
  patternsOf,
  press,
  ROWS,
  tickedSteps,
} from '../../../src/cli/ui/form-state.js';
import { ScanForm } from '../../../src/cli/ui/scan-form.js';

function choose(state: FormState, name: string): FormState {
  const row = ROWS.findIndex((candidate) => Object.values(candidate).includes(name));
  return press({ ...state, row }, ' ', {});
}

const typed = (text: string, tier: FormState['tier'] = 'Enterprise') =>
  press(blankForm(tier, undefined), text, {});

test('it starts only with a valid target and a step', () => {
  expect(choose(typed(''), 'start').problem).toBe('Target Required: Please enter a target URL or IP address');
  expect(choose(typed('10.0.0.999'), 'start').problem).toContain('is not a target');
  expect(choose(choose(typed('a.test'), 'Clear All'), 'start').problem).toContain(
    'No Steps or Files Selected',
  );
  expect(typed('a.test\r')).toMatchObject({ target: 'a.test', isSubmitted: true });
});

test('a preset ticks its steps, and a URL starts without a port scan', () => {
  expect(tickedSteps(choose(typed('a.test'), 'Vulnerability Assessment'))).toEqual([
    'port_scan',
    'ssl_analysis',
    'vuln_scan',
  ]);
  expect(tickedSteps(typed('https://a.test')).slice(0, 2)).toEqual(['ssl_analysis', 'web_crawl']);
  expect(tickedSteps(choose(typed('https://a.test'), 'Select Available'))).toContain('port_scan');
});

test('a step above the tier is marked, and cannot be ticked', () => {
  const state = choose(typed('a.test', 'Free'), 'port_scan');
  expect(tickedSteps(choose(state, 'Select Available'))).toEqual(['passive_recon', 'subdomain_scan']);

  const { lastFrame, unmount } = render(<ScanForm initial={state} onSubmit={() => {}} />);
  expect(lastFrame()).toMatch(
    /Port Scanning.*Starter\+ Required[\s\S]*Feature Not Available: This feature requires Starter tier/,
  );
  unmount();
});

test('on a short terminal the target and the focused row both show', () => {
  const { lastFrame, unmount } = render(
    <ScanForm initial={{ ...typed('a.test'), row: ROWS.length - 1 }} height={20} onSubmit={() => {}} />,
  );
  expect(lastFrame()).toMatch(/Target: a\.test[\s\S]*❯ Start Scan/);
  expect(lastFrame()!.split('\n').length).toBeLessThan(20);
  unmount();
});

test('writes start as the flags gave them, and a bad pattern takes the focus', () => {
  const given = press(blankForm('Enterprise', undefined, { submit: ['/my notes'] }), 'a.test', {});
  const row = ROWS.findIndex(({ kind }) => kind === 'submit');
  const more = press({ ...given, row }, ', /contact,/posts/*\r', {});
  expect(patternsOf(more)).toEqual(['/my%20notes', '/contact', '/posts/*']);
  expect(more).toMatchObject({ isSubmitted: true, allowsWrites: false });
  expect(choose(given, 'allow_writes').allowsWrites).toBe(true);
  expect(choose(press({ ...given, row }, ' contact', {}), 'start')).toMatchObject({
    row,
    isSubmitted: false,
    problem: expect.stringContaining('"contact" is not a path'),
  });
});

test('Enter does on each row what the help line says', () => {
  for (const [kind, row] of new Map(ROWS.map(({ kind }, row) => [kind, row]))) {
    const before = { ...typed('a.test'), row };
    const after = press(before, '\r', { return: true });
    const help = render(<ScanForm initial={before} onSubmit={() => {}} />).lastFrame();
    expect(after.isSubmitted, kind).toBe(help?.includes('Enter start'));
    if (after.isSubmitted) expect(after).toEqual({ ...before, isSubmitted: true });
    else expect(kind).toMatch(/preset|bulk/);
  }
});
