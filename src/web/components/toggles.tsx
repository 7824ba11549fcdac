import { Check, Minus } from 'lucide-react';
import { Checkbox as RadixCheckbox, Switch as RadixSwitch } from 'radix-ui';
import { type ReactNode, use, useId } from 'react';
import { cx } from '../support/classes.js';
import { DraftContext } from './draft.js';

interface Labelled {
  /** Without a label, give an `aria-label`. */
  label?: ReactNode;
  hint?: ReactNode;
}

function Caption({ id, label, hint }: Labelled & { id: string }): ReactNode {
  return (
    <div className="min-w-0 text-sm">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {hint && (
        <p id={`${id}-hint`} className="text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

export function Checkbox({
  label,
  hint,
  className,
  ...rest
}: RadixCheckbox.CheckboxProps & Labelled): ReactNode {
  const id = useId();
  const draft = use(DraftContext);
  const drafted =
    rest.name && rest.checked === undefined
      ? draft?.field(rest.name, rest.defaultChecked ?? false)
      : undefined;
  return (
    <div className={cx('relative flex gap-2.5', className)}>
      <RadixCheckbox.Root
        id={id}
        aria-describedby={hint ? `${id}-hint` : undefined}
        className="my-0.5 grid size-4 shrink-0 place-items-center rounded-sm border border-muted bg-surface text-on-accent not-data-[state=unchecked]:border-accent not-data-[state=unchecked]:bg-accent disabled:cursor-not-allowed disabled:opacity-40"
        checked={drafted?.[0]}
        onCheckedChange={drafted?.[1]}
        {...rest}
      >
        <RadixCheckbox.Indicator>
          {rest.checked === 'indeterminate' ? (
            <Minus className="size-3 stroke-3" />
          ) : (
            <Check className="size-3 stroke-3" />
          )}
        </RadixCheckbox.Indicator>
      </RadixCheckbox.Root>
      {label && <Caption id={id} label={label} hint={hint} />}
    </div>
  );
}

export function Switch({ label, hint, className, ...rest }: RadixSwitch.SwitchProps & Labelled): ReactNode {
  const id = useId();
  return (
    <div className={cx('relative flex items-start justify-between gap-4', className)}>
      {label && <Caption id={id} label={label} hint={hint} />}
      <RadixSwitch.Root
        id={id}
        aria-describedby={hint ? `${id}-hint` : undefined}
        className="h-5 w-9 shrink-0 rounded-full bg-line-strong p-0.5 transition-colors disabled:cursor-not-allowed disabled:opacity-50 data-[state=checked]:bg-accent"
        {...rest}
      >
        <RadixSwitch.Thumb className="block size-4 rounded-full bg-white shadow-card transition-transform data-[state=checked]:translate-x-4" />
      </RadixSwitch.Root>
    </div>
  );
}
