import type { ChangeEvent, ReactNode } from 'react';
import { formatNumber } from '../../../../core/shared/catalogue/units.js';
import type { SettingField } from '../../../../core/shared/contracts/index.js';
import * as ui from '../../../components/index.js';

/** The value as typed. Null restores the default, and removes a secret. */
type Change = string | boolean | null;

export type SettingChanges = Record<string, Change>;

interface ControlProps {
  field: SettingField;
  change: Change | undefined;
  /** Undefined leaves the setting unchanged. */
  onChange: (change: Change | undefined) => void;
}

function hintOf({ key, hint, source, min, max }: SettingField): string {
  if (source === 'environment') return `Set by PARAPET_${key.toUpperCase()} in the server's environment.`;
  const bounds =
    min !== undefined && max !== undefined && `From ${formatNumber(min)} to ${formatNumber(max)}.`;
  return [hint, bounds].filter(Boolean).join(' ');
}

/** The server never sends a secret back, so an empty field means no change. */
function SecretControl({ field, change, onChange }: ControlProps): ReactNode {
  const isKept = field.value !== null && change !== null;
  const isFixed = field.source === 'environment';
  return (
    <div className="flex gap-2">
      <ui.Input
        type="password"
        autoComplete="new-password"
        disabled={isFixed}
        placeholder={isKept ? 'Stored. Type to replace it' : ''}
        value={String(change ?? '')}
        onChange={({ target }) => onChange(target.value || undefined)}
      />
      {isKept && !isFixed && (
        <ui.Button aria-label={`Remove ${field.label}`} onClick={() => onChange(null)}>
          Remove
        </ui.Button>
      )}
    </div>
  );
}

function Control(props: ControlProps): ReactNode {
  const { field, change, onChange } = props;
  const shared = {
    disabled: field.source === 'environment',
    value: [(change === undefined ? field.value : change) ?? ''].flat().join('\n'),
    onChange: ({ target }: ChangeEvent<{ value: string }>) =>
      onChange(target.value === '' ? null : target.value),
  };
  switch (field.control) {
    case 'secret':
      return <SecretControl {...props} />;
    case 'list':
      return <ui.Textarea rows={4} spellCheck={false} className="font-mono" {...shared} />;
    case 'number':
      return <ui.Input type="number" min={field.min} max={field.max} {...shared} />;
    case 'choice':
      return (
        <ui.Select {...shared}>
          {field.choices?.map((choice) => (
            <option key={choice.value} value={choice.value}>
              {choice.label}
            </option>
          ))}
        </ui.Select>
      );
    default:
      return <ui.Input autoComplete="off" spellCheck={false} {...shared} />;
  }
}

export function SettingControl(props: ControlProps): ReactNode {
  const { field, change, onChange } = props;
  const caption = { label: field.label, hint: hintOf(field) };
  if (field.control === 'switch')
    return (
      <ui.Switch
        {...caption}
        className="col-span-full"
        checked={(change ?? field.value) === true}
        onCheckedChange={onChange}
      />
    );
  return (
    <ui.Field {...caption} className={field.control === 'list' ? 'col-span-full' : undefined}>
      <Control {...props} />
    </ui.Field>
  );
}
