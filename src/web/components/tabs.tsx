import { Tabs as Radix } from 'radix-ui';
import { type ReactNode, useEffect, useRef } from 'react';
import { useSearchParams } from 'react-router-dom';
import { formatNumber } from '../support/format.js';

export interface Tab {
  id: string;
  label: string;
  count?: number;
  content: ReactNode;
}

/** The chosen tab is kept in the address, as `?tab=`. The first is the default. */
export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }): ReactNode {
  const [query, setQuery] = useSearchParams();
  const chosen = tabs.find(({ id }) => id === query.get('tab')) ?? tabs[0];
  const choose = (id: string): void => setQuery({ ...allOf(query), tab: id }, { replace: true });
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const active = list.current?.querySelector<HTMLElement>('[data-state=active]');
    if (active) list.current?.scrollTo({ left: active.offsetLeft - active.offsetWidth });
  }, [chosen?.id]);
  return (
    <Radix.Root value={chosen?.id} onValueChange={choose}>
      <Radix.List
        ref={list}
        aria-label={label}
        className="relative flex overflow-x-auto shadow-[inset_0_-1px_var(--pp-line)]"
      >
        {tabs.map(({ id, label, count }) => (
          <Radix.Trigger
            key={id}
            value={id}
            className="flex h-10 shrink-0 items-center gap-1.5 border-transparent border-b-2 px-3 font-medium text-muted text-sm -outline-offset-2 hover:text-ink data-[state=active]:border-accent data-[state=active]:text-ink"
          >
            {label}
            {count !== undefined && (
              <span className="rounded-full bg-subtle px-1.5 text-xs tabular-nums">
                {formatNumber(count)}
              </span>
            )}
          </Radix.Trigger>
        ))}
      </Radix.List>
      {tabs.map(({ id, content }) => (
        <Radix.Content key={id} value={id} className="mt-5 rounded-lg">
          {content}
        </Radix.Content>
      ))}
    </Radix.Root>
  );
}

function allOf(query: URLSearchParams): Record<string, string[]> {
  return Object.fromEntries([...query.keys()].map((name) => [name, query.getAll(name)]));
}
