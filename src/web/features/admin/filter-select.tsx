import type { ReactNode } from 'react';
import { Options, Select } from '../../components/field.js';

interface FilterSelectProps<Value> {
  label: string;
  /** The label of the option that clears the filter. */
  all: string;
  of: readonly Value[];
  value: Value | undefined;
  onChange: (value: Value | undefined) => void;
}

export function FilterSelect<Value extends string>({
  label,
  all,
  of,
  value,
  onChange,
}: FilterSelectProps<Value>): ReactNode {
  return (
    <Select
      aria-label={label}
      value={value ?? ''}
      onChange={({ target }) => onChange(of.find((each) => each === target.value))}
    >
      <option value="">{all}</option>
      <Options of={of} />
    </Select>
  );
}
