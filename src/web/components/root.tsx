import { Tooltip } from 'radix-ui';
import { type ReactNode, use, useEffect, useLayoutEffect, useMemo, useState } from 'react';
import { requiredContext } from '../support/context.js';
import { readStored, store } from '../support/storage.js';
import { SeoTitle, SiteName } from './site-names.js';

type Theme = 'light' | 'dark';

interface RootState {
  /** Where menus, dialogs and tooltips render, so that the dashboard's styles reach them. */
  portal: HTMLElement | null;
  /** False inside a host application, whose title and root element are not ours to change. */
  ownsPage: boolean;
  theme: Theme;
  toggleTheme: () => void;
}

const [RootContext, useRoot] = requiredContext<RootState>('The root');

export { useRoot };

function firstTheme(key: string): Theme {
  const stored = readStored(key);
  if (stored === 'light' || stored === 'dark') return stored;
  return matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
}

export function Root({ ownsPage, children }: { ownsPage: boolean; children: ReactNode }): ReactNode {
  const themeKey = ownsPage ? 'theme' : 'parapet.theme';
  const [portal, setPortal] = useState<HTMLElement | null>(null);
  const [theme, setTheme] = useState(() => firstTheme(themeKey));

  useLayoutEffect(() => {
    if (ownsPage) document.documentElement.className = theme;
  }, [ownsPage, theme]);

  const state = useMemo(() => {
    const toggleTheme = (): void => {
      const other = theme === 'dark' ? 'light' : 'dark';
      store(themeKey, other);
      setTheme(other);
    };
    return { portal, ownsPage, theme, toggleTheme };
  }, [portal, ownsPage, theme, themeKey]);

  return (
    <div className={`parapet ${theme}`}>
      <RootContext value={state}>
        <Tooltip.Provider delayDuration={300}>{children}</Tooltip.Provider>
      </RootContext>
      <div ref={setPortal} />
    </div>
  );
}

export function useTitle(title: string): void {
  const { ownsPage } = useRoot();
  const siteName = use(SiteName);
  const whole = use(SeoTitle) || `${title} · ${siteName}`;
  useEffect(() => {
    if (ownsPage) document.title = whole;
  }, [ownsPage, whole]);
}
