import type { ReactNode } from 'react';
import { Checkbox } from './toggles.js';

interface CheckGroupProps<Value> {
  label: string;
  options: readonly Value[];
  chosen: readonly Value[];
  nameOf: (option: Value) => string;
  onChange: (chosen: Value[]) => void;
}

export function CheckGroup<Value extends string>({
  label,
  options,
  chosen,
  nameOf,
  onChange,
}: CheckGroupProps<Value>): ReactNode {
  const toggle = (option: Value): void =>
    onChange(options.filter((each) => chosen.includes(each) !== (each === option)));
  return (
    <fieldset className="grid gap-2 sm:grid-cols-2">
      <legend className="mb-2 font-medium text-sm">{label}</legend>
      {options.map((option) => (
        <Checkbox
          key={option}
          label={nameOf(option)}
          checked={chosen.includes(option)}
          onCheckedChange={() => toggle(option)}
        />
      ))}
    </fieldset>
  );
}
