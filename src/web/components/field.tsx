import { ChevronDown, Eye, EyeOff } from 'lucide-react';
import {
  type ChangeEvent,
  type ComponentProps,
  type ComponentType,
  createContext,
  type ReactNode,
  use,
  useId,
  useState,
} from 'react';
import { cx } from '../support/classes.js';
import { sentenceCase } from '../support/format.js';
import { DraftContext } from './draft.js';

const CONTROL =
  'w-full min-w-0 rounded-md border border-line-strong bg-surface text-ink text-sm shadow-card placeholder:text-muted focus-visible:border-accent focus-visible:outline-accent/30 focus-visible:outline-offset-0 disabled:cursor-not-allowed disabled:bg-subtle disabled:text-muted aria-invalid:border-danger';

const FieldContext = createContext<{ id?: string; 'aria-describedby'?: string; 'aria-invalid'?: true }>({});

interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  error?: string;
  className?: string;
  children: ReactNode;
}

/** Labels and describes the one control inside it. */
export function Field({ label, hint, error, className, children }: FieldProps): ReactNode {
  const id = useId();
  const note = error ?? hint;
  const noteId = note ? `${id}-note` : undefined;
  return (
    <div className={cx('flex min-w-0 flex-col gap-1.5', className)}>
      <label htmlFor={id} className="font-medium text-sm">
        {label}
      </label>
      <FieldContext value={{ id, 'aria-describedby': noteId, 'aria-invalid': error ? true : undefined }}>
        {children}
      </FieldContext>
      {note && (
        <p id={noteId} className={cx('text-xs', error ? 'text-danger' : 'text-muted')}>
          {note}
        </p>
      )}
    </div>
  );
}

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

interface ControlProps extends Pick<ComponentProps<'input'>, 'name' | 'type' | 'value' | 'defaultValue'> {
  onChange?(event: ChangeEvent<Control>): void;
}

/** The props of a control, with its value taken from the draft of its form where it has one. */
function useDrafted<Props extends ControlProps>(props: Props): Props {
  const draft = use(DraftContext);
  if (!draft || !props.name || props.value !== undefined || props.type === 'file') return props;
  const [value, setValue] = draft.field(props.name, String(props.defaultValue ?? ''));
  const onChange = (event: ChangeEvent<Control>): void => {
    setValue(event.currentTarget.value);
    props.onChange?.(event);
  };
  return { ...props, defaultValue: undefined, value, onChange };
}

export function Input({ className, ...rest }: ComponentProps<'input'>): ReactNode {
  return (
    <input {...use(FieldContext)} className={cx(CONTROL, 'h-8.5 px-2.5', className)} {...useDrafted(rest)} />
  );
}

export function Textarea({ className, ...rest }: ComponentProps<'textarea'>): ReactNode {
  return (
    <textarea
      {...use(FieldContext)}
      className={cx(CONTROL, 'px-2.5 py-2', className)}
      {...useDrafted(rest)}
    />
  );
}

export function PasswordInput(props: ComponentProps<'input'>): ReactNode {
  const [isShown, setShown] = useState(false);
  return (
    <div className="relative">
      <Input type={isShown ? 'text' : 'password'} className="pr-9" spellCheck={false} {...props} />
      <button
        type="button"
        aria-label={isShown ? 'Hide password' : 'Show password'}
        onClick={() => setShown(!isShown)}
        className="absolute inset-y-0 right-0 grid w-9 place-items-center rounded-md text-muted hover:text-ink"
      >
        {isShown ? <EyeOff /> : <Eye />}
      </button>
    </div>
  );
}

/** For a `Select` or a `datalist`. */
export function Options<Value extends string>({
  of,
  nameOf = sentenceCase,
}: {
  of: readonly Value[];
  nameOf?: (value: Value) => string;
}): ReactNode {
  return of.map((value) => (
    <option key={value} value={value}>
      {nameOf(value)}
    </option>
  ));
}

interface SelectProps<Value> extends ComponentProps<'select'> {
  /** Listed after the children. */
  options?: readonly Value[];
  nameOf?: (value: Value) => string;
  /** The label of a first option, whose value is empty. */
  none?: string;
  onChoose?: (value: Value) => void;
}

/** A native select: the best on a phone, and Radix's would need an inline style sheet. */
export function Select<Value extends string>(props: SelectProps<Value>): ReactNode {
  const { className, options = [], nameOf, none, onChoose, children, ...rest } = props;
  const onChange = ({ target }: ChangeEvent<HTMLSelectElement>): void => onChoose?.(target.value as Value);
  const control = useDrafted({ onChange, ...rest });
  return (
    <div className={cx('relative', className)}>
      <select
        {...use(FieldContext)}
        className={cx(CONTROL, 'h-8.5 appearance-none pr-8 pl-2.5')}
        {...control}
      >
        {none && <option value="">{none}</option>}
        {children}
        <Options of={options} nameOf={nameOf} />
      </select>
      <ChevronDown className="pointer-events-none absolute top-1/2 right-2.5 -translate-y-1/2 text-muted" />
    </div>
  );
}

/** A `Field` and its control as one element. `className` is the field's. */
type Labelled<Props> = Props & Omit<FieldProps, 'children'>;

export function InputField(props: Labelled<ComponentProps<'input'>>): ReactNode {
  return labelled(Input, props);
}

export function TextareaField(props: Labelled<ComponentProps<'textarea'>>): ReactNode {
  return labelled(Textarea, props);
}

export function SelectField<Value extends string>(props: Labelled<SelectProps<Value>>): ReactNode {
  return labelled(Select<Value>, props);
}

function labelled<Props extends object>(Control: ComponentType<Props>, props: Labelled<Props>): ReactNode {
  const { label, hint, error, className, ...control } = props;
  return (
    <Field label={label} hint={hint} error={error} className={className}>
      <Control {...(control as Props)} />
    </Field>
  );
}
