import type { ReactNode } from 'react';
import * as ui from '../../components/index.js';
import { ACTIONS } from './actions.js';

const GROUPS: Record<string, [what: string, ...keys: string[]][]> = {
  'Move about': [
    ['Next finding', 'j', '↓'],
    ['Previous finding', 'k', '↑'],
    ['Show its details', 'Enter'],
    ['Close, or select none', 'Esc'],
    ['Select it', 'x', 'Space'],
    ['Search', '/'],
    ['This help', '?'],
  ],
  Triage: Object.values(ACTIONS).map(({ label, key }) => [label, key]),
};

export function Key({ children }: { children: string }): ReactNode {
  return (
    <kbd className="inline-block min-w-5 rounded-sm border bg-canvas px-1 text-center font-mono text-muted text-xs leading-4.5">
      {children}
    </kbd>
  );
}

export function ShortcutsDialog({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <ui.Dialog
      shape="md"
      title="Keyboard Shortcuts"
      description="Triage applies to the finding that is shown, or else the selected ones, or else the marked row."
      onClose={onClose}
    >
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: on a small screen it scrolls, and holds no control */}
      <div tabIndex={0} className="grid gap-x-10 gap-y-5 outline-none sm:grid-cols-2">
        {Object.entries(GROUPS).map(([title, shortcuts]) => (
          <ui.Section key={title} title={title}>
            {shortcuts.map(([what, ...keys]) => (
              <p key={what} className="flex items-center gap-1">
                <span className="mr-auto">{what}</span>
                {keys.map((key) => (
                  <Key key={key}>{key}</Key>
                ))}
              </p>
            ))}
          </ui.Section>
        ))}
      </div>
    </ui.Dialog>
  );
}
