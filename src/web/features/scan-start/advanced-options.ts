import { OPTION_LABELS } from '../../../core/shared/catalogue/dashboard-wording.js';
import {
  type ProfileOptions,
  parseApiValue,
  SCAN_DEFAULTS,
  type ScanOrder,
} from '../../../core/shared/contracts/index.js';
import { entriesIn } from '../../support/forms.js';
import { identityOptionsOf } from './identity-options.js';

export const NUMBER_OPTIONS = [
  { name: 'rate', label: OPTION_LABELS['--rate'], usual: SCAN_DEFAULTS.rate },
  { name: 'concurrency', label: OPTION_LABELS['--concurrency'], usual: 'Automatic' },
  { name: 'max_time', label: OPTION_LABELS['--max-time'], usual: 'None' },
  { name: 'timeout', label: OPTION_LABELS['--timeout'], usual: SCAN_DEFAULTS.timeoutSeconds },
  { name: 'depth', label: OPTION_LABELS['--depth'], usual: SCAN_DEFAULTS.depth },
] as const;

export function writesIn(field: (name: string) => string): ProfileOptions {
  return {
    submit: entriesIn(field('submit'), /\n/),
    allow_writes: field('allow_writes') !== '',
    forms: field('forms') !== '',
  };
}

function apiValueIn(line: string): [string, string] {
  const pair = parseApiValue(line);
  if (!pair)
    throw new Error(`Write each of the ${OPTION_LABELS['--api-value']} as name=value, unlike "${line}".`);
  return pair;
}

/** What the fields under "Advanced" ask for. It throws where one cannot be understood, rather than drop it. */
export function advancedOptionsOf(form: FormData): ScanOrder {
  const text = (name: string): string => String(form.get(name) ?? '').trim();
  const lines = (name: string): string[] =>
    text(name)
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);

  const order: ScanOrder = {
    scope: lines('scope'),
    exclude: lines('exclude'),
    ...identityOptionsOf(form),
    skip_checks: text('skip_checks') ? entriesIn(text('skip_checks'), /[\s,]/) : undefined,
    api_values: text('api_values') ? Object.fromEntries(lines('api_values').map(apiValueIn)) : undefined,
    ports: text('ports') || undefined,
    github_token: text('github_token') || undefined,
    callback: text('callback') || undefined,
    callback_zone: text('callback_zone') || undefined,
    ...writesIn(text),
    har: form.has('har') || undefined,
    all_templates: form.has('all_templates') || undefined,
    browser: form.has('browser') ? undefined : false,
  };
  for (const { name, label } of NUMBER_OPTIONS.filter(({ name }) => text(name))) {
    // The server validates the range.
    const value = Number(text(name));
    if (!Number.isFinite(value)) throw new Error(`${label} cannot be "${text(name)}".`);
    order[name] = value;
  }
  return order;
}
