import { Tabs as Radix } from 'radix-ui';
import { createContext, type ReactNode, use, useEffect, useRef, useState } from 'react';
import { formatNumber } from '../../core/shared/catalogue/units.js';
import { cx } from '../support/classes.js';
import { useQueryString } from '../support/query.js';

export interface Tab {
  id: string;
  label: string;
  /** Replaces the label on a phone. */
  shortLabel?: string;
  hidesOnPhone?: boolean;
  count?: number;
  content: ReactNode;
}

interface TabsProps {
  label: string;
  /** The first is the default. */
  tabs: Tab[];
  /** On a phone the tabs wrap into this many columns, instead of scrolling. */
  phoneColumns?: keyof typeof COLUMNS;
}

const COLUMNS = { 2: 'max-sm:grid-cols-2', 3: 'max-sm:grid-cols-3' };

const IsInTab = createContext(false);

/** The chosen tab is kept in the URL: as `?tab=`, or as `?view=` for tabs inside a tab. */
export function Tabs(props: TabsProps): ReactNode {
  const [query, change] = useQueryString();
  const isInner = use(IsInTab);
  const choose = (id: string): void => change(isInner ? { view: id } : { tab: id, view: null });
  return (
    <IsInTab value={true}>
      <TabSet {...props} isInner={isInner} chosenId={query.get(isInner ? 'view' : 'tab')} onChoose={choose} />
    </IsInTab>
  );
}

/** Tabs that are not kept in the URL, and so always open at the first. */
export function DialogTabs(props: TabsProps): ReactNode {
  const [chosenId, choose] = useState<string | null>(null);
  return <TabSet {...props} chosenId={chosenId} onChoose={choose} />;
}

const LOOKS = {
  outer: {
    list: 'shadow-[inset_0_-1px_var(--pp-line)]',
    tab: 'h-10 border-transparent border-b-2 data-[state=active]:border-accent',
  },
  inner: {
    list: 'rounded-lg border bg-subtle p-0.5 sm:w-fit sm:max-w-full',
    tab: 'h-7.5 rounded-md data-[state=active]:bg-surface data-[state=active]:shadow-card',
  },
};

interface TabSetProps extends TabsProps {
  isInner?: boolean;
  chosenId: string | null;
  onChoose: (id: string) => void;
}

function TabSet({ label, tabs, phoneColumns, isInner, chosenId, onChoose }: TabSetProps): ReactNode {
  const chosen = tabs.find(({ id }) => id === chosenId) ?? tabs[0];
  const look = LOOKS[isInner ? 'inner' : 'outer'];
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const active = list.current?.querySelector<HTMLElement>('[data-state=active]');
    if (active) list.current?.scrollTo({ left: active.offsetLeft - active.offsetWidth });
  }, [chosen?.id]);
  return (
    <Radix.Root value={chosen?.id} onValueChange={onChoose}>
      <Radix.List
        ref={list}
        aria-label={label}
        className={cx(
          'relative flex overflow-x-auto',
          look.list,
          phoneColumns && `max-sm:grid ${COLUMNS[phoneColumns]}`,
        )}
      >
        {tabs.map(({ id, label, shortLabel, hidesOnPhone, count }) => (
          <Radix.Trigger
            key={id}
            value={id}
            className={cx(
              'flex shrink-0 items-center justify-center gap-1.5 px-3 font-medium text-muted text-sm -outline-offset-2 hover:text-ink data-[state=active]:text-ink',
              look.tab,
              hidesOnPhone && 'max-sm:data-[state=inactive]:hidden',
            )}
          >
            <span className={cx(shortLabel && 'max-sm:hidden')}>{label}</span>
            {shortLabel && <span className="sm:hidden">{shortLabel}</span>}
            {count !== undefined && (
              <span className="rounded-full bg-subtle px-1.5 text-xs tabular-nums">
                {formatNumber(count)}
              </span>
            )}
          </Radix.Trigger>
        ))}
      </Radix.List>
      {tabs.map(({ id, content }) => (
        <Radix.Content key={id} value={id} className={cx('rounded-lg', isInner ? 'mt-4' : 'mt-5')}>
          {content}
        </Radix.Content>
      ))}
    </Radix.Root>
  );
}
