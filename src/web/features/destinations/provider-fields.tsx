import type { ReactNode } from 'react';
import {
  INTERVAL,
  PROVIDER_FIELDS,
  type ProviderField,
  type ProviderId,
} from '../../../core/shared/catalogue/index.js';
import { type Destination, SEVERITIES, type Severity } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';

type StoredSettings = Pick<Destination, 'settings' | 'secrets'>;

/** A secret that is left empty is left out, which keeps the stored one. */
export function settingsIn(provider: ProviderId, field: (name: string) => string): Record<string, string> {
  const entered = PROVIDER_FIELDS[provider].filter(({ key, isSecret }) => !isSecret || field(key) !== '');
  return Object.fromEntries(entered.map(({ key }) => [key, field(key)]));
}

/** Undefined if the settings are unchanged. Those of a destination that has stopped are sent, which takes it over. */
export function changedSettingsIn(
  destination: Destination & { provider: ProviderId },
  field: (name: string) => string,
): Record<string, string> | undefined {
  const settings = settingsIn(destination.provider, field);
  const isSame = Object.entries(settings).every(
    ([key, value]) => value === (destination.settings[key] ?? ''),
  );
  const hasStopped = destination.status === 'disconnected' && destination.last_error !== null;
  return isSame && !hasStopped ? undefined : settings;
}

function Control({ field, stored }: { field: ProviderField; stored?: StoredSettings }): ReactNode {
  const { key, label, kind, isSecret, hint, example, usual } = field;
  const props = {
    name: key,
    spellCheck: false,
    placeholder: stored?.secrets.includes(key) ? 'Saved. Leave it empty to keep it' : example,
    defaultValue: stored ? stored.settings[key] : usual,
  };
  const isLong = kind === 'document' || kind === 'certificate';
  return (
    <ui.Field label={label} hint={hint}>
      {isLong ? (
        <ui.Textarea rows={3} className="font-mono" {...props} />
      ) : isSecret ? (
        <ui.PasswordInput autoComplete="new-password" {...props} />
      ) : (
        <ui.Input autoComplete="off" {...props} />
      )}
    </ui.Field>
  );
}

interface ProviderFieldsProps {
  provider: ProviderId;
  stored?: StoredSettings;
}

export function ProviderFields({ provider, stored }: ProviderFieldsProps): ReactNode {
  const controls = (areRare: boolean): ReactNode[] =>
    PROVIDER_FIELDS[provider]
      .filter(({ isRare = false }) => isRare === areRare)
      .map((field) => <Control key={`${provider} ${field.key}`} field={field} stored={stored} />);
  return (
    <>
      {controls(false)}
      {controls(true).length > 0 && (
        <details>
          <summary className="cursor-pointer font-medium text-muted text-sm">More settings</summary>
          <div className="mt-4 flex flex-col gap-4">{controls(true)}</div>
        </details>
      )}
    </>
  );
}

export function MinSeverityField({ value }: { value: Severity }): ReactNode {
  return (
    <ui.SelectField
      label="Send from severity"
      name="min_severity"
      defaultValue={value}
      options={SEVERITIES}
    />
  );
}

interface IntervalFieldProps {
  label: string;
  value?: number;
}

export function IntervalField({ label, value = INTERVAL.usual }: IntervalFieldProps): ReactNode {
  return (
    <ui.Field label={label}>
      <ui.Input name="interval" type="number" min={INTERVAL.least} max={INTERVAL.most} defaultValue={value} />
    </ui.Field>
  );
}

export function pacingIn(field: (name: string) => string): { interval: number; min_severity: Severity } {
  return {
    interval: Number.parseInt(field('interval'), 10) || INTERVAL.usual,
    min_severity: field('min_severity') as Severity,
  };
}
