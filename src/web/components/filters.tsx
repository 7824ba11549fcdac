import { ChevronDown, Search } from 'lucide-react';
import { type ReactNode, type Ref, useEffect, useEffectEvent, useRef, useState } from 'react';
import { sentenceCase } from '../support/format.js';
import { useQueryString } from '../support/query.js';
import { Button } from './button.js';
import { Input, Select } from './field.js';
import { Menu, MenuCheckItem, MenuItem, MenuSeparator } from './menu.js';

const TYPING_PAUSE_MS = 150;

export function Toolbar({ children }: { children: ReactNode }): ReactNode {
  return <div className="flex min-h-14.5 flex-wrap items-center gap-2 px-4 py-3">{children}</div>;
}

interface SearchBoxProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  ref?: Ref<HTMLInputElement>;
}

/** Calls `onChange` when typing pauses. Enter and Escape take the focus out of the box. */
export function SearchBox({ label, value, onChange, ref }: SearchBoxProps): ReactNode {
  const [text, setText] = useState(value);
  const reported = useRef(value);
  const isTyping = useRef(false);
  const report = useEffectEvent((typed: string) => {
    if (typed === reported.current) return;
    reported.current = typed;
    onChange(typed);
  });
  useEffect(() => {
    const timer = setTimeout(() => report(text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  useEffect(() => {
    // While the user types, `value` lags behind the box and must not overwrite it.
    if (isTyping.current || value === reported.current) return;
    reported.current = value;
    setText(value);
  }, [value]);

  return (
    <div className="relative min-w-44 flex-1 max-sm:basis-full sm:max-w-72">
      <Search className="pointer-events-none absolute top-1/2 left-2.5 -translate-y-1/2 text-muted" />
      <Input
        ref={ref}
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={400}
        className="pl-8"
        value={text}
        onFocus={() => {
          isTyping.current = true;
        }}
        onBlur={() => {
          isTyping.current = false;
        }}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={({ key, currentTarget }) => ['Enter', 'Escape'].includes(key) && currentTarget.blur()}
      />
    </div>
  );
}

interface FilterMenuProps<Value> {
  label: string;
  options: readonly Value[];
  /** An empty list means no filter. */
  chosen: readonly Value[];
  onChange: (chosen: Value[]) => void;
  nameOf?: (option: Value) => string;
  markOf?: (option: Value) => ReactNode;
}

export function FilterMenu<Value extends string>({
  label,
  options,
  chosen,
  onChange,
  nameOf = sentenceCase,
  markOf,
}: FilterMenuProps<Value>): ReactNode {
  const [first, ...others] = chosen;
  const toggle = (option: Value): void =>
    onChange(options.filter((each) => chosen.includes(each) !== (each === option)));
  const trigger = (
    <Button>
      <span className="text-muted">{label}:</span> {first ? nameOf(first) : 'All'}
      {others.length > 0 && ` +${others.length}`}
      <ChevronDown className="text-muted" />
    </Button>
  );
  return (
    <Menu trigger={trigger} align="start">
      {options.map((option) => (
        <MenuCheckItem key={option} checked={chosen.includes(option)} onCheckedChange={() => toggle(option)}>
          {markOf?.(option)}
          {nameOf(option)}
        </MenuCheckItem>
      ))}
      <MenuSeparator />
      <MenuItem disabled={!first} onSelect={() => onChange([])}>
        Show all
      </MenuItem>
    </Menu>
  );
}

interface QuerySelectProps<Value> {
  /** The query parameter that holds the choice. */
  name: string;
  label: string;
  /** The label of the option that clears the filter. */
  all: string;
  options: readonly Value[];
  nameOf?: (option: Value) => string;
}

export function QuerySelect<Value extends string>({
  name,
  label,
  all,
  options,
  nameOf,
}: QuerySelectProps<Value>): ReactNode {
  const [query, change] = useQueryString();
  return (
    <Select
      aria-label={label}
      className="max-w-48 max-sm:flex-1 max-sm:basis-36"
      value={query.get(name) ?? ''}
      onChange={({ target }) => change({ [name]: target.value, page: null })}
      options={options}
      nameOf={nameOf}
      none={all}
    />
  );
}

export function QuerySearch({ label }: { label: string }): ReactNode {
  const [query, change] = useQueryString();
  return (
    <SearchBox
      label={label}
      value={query.get('search') ?? ''}
      onChange={(search) => change({ search, page: null })}
    />
  );
}
