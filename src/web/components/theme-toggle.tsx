import { Moon, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from './button.js';
import { useRoot } from './root.js';

export function ThemeToggle(): ReactNode {
  const { theme, toggleTheme } = useRoot();
  const isDark = theme === 'dark';
  return (
    <IconButton
      label={`Switch to ${isDark ? 'light' : 'dark'} theme`}
      icon={isDark ? Sun : Moon}
      onClick={toggleTheme}
    />
  );
}
