import type { ChangeEvent, ReactNode } from 'react';
import { formatNumber } from '../../../../core/shared/catalogue/units.js';
import type { SettingField } from '../../../../core/shared/contracts/index.js';
import { Button } from '../../../components/button.js';
import { Field, Input, Select, Textarea } from '../../../components/field.js';
import { Switch } from '../../../components/toggles.js';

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
      <Input
        type="password"
        autoComplete="new-password"
        disabled={isFixed}
        placeholder={isKept ? 'Stored. Type to replace it' : ''}
        value={String(change ?? '')}
        onChange={({ target }) => onChange(target.value || undefined)}
      />
      {isKept && !isFixed && (
        <Button aria-label={`Remove ${field.label}`} onClick={() => onChange(null)}>
          Remove
        </Button>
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
      return <Textarea rows={4} spellCheck={false} className="font-mono" {...shared} />;
    case 'number':
      return <Input type="number" min={field.min} max={field.max} {...shared} />;
    case 'choice':
      return (
        <Select {...shared}>
          {field.choices?.map((choice) => (
            <option key={choice.value} value={choice.value}>
              {choice.label}
            </option>
          ))}
        </Select>
      );
    default:
      return <Input autoComplete="off" spellCheck={false} {...shared} />;
  }
}

export function SettingControl(props: ControlProps): ReactNode {
  const { field, change, onChange } = props;
  const caption = { label: field.label, hint: hintOf(field) };
  if (field.control === 'switch')
    return (
      <Switch
        {...caption}
        className="col-span-full"
        checked={(change ?? field.value) === true}
        onCheckedChange={onChange}
      />
    );
  return (
    <Field {...caption} className={field.control === 'list' ? 'col-span-full' : undefined}>
      <Control {...props} />
    </Field>
  );
}
