import { Tooltip as Radix } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import { useRoot } from './root.js';

export function Tooltip({ text, children }: { text: ReactNode; children: ReactElement }): ReactNode {
  const { portal } = useRoot();
  return (
    <Radix.Root disableHoverableContent>
      {/* Focus returned by a closing dialog must not open the tooltip. */}
      <Radix.Trigger
        asChild
        onFocus={(event) => !event.currentTarget.matches(':focus-visible') && event.preventDefault()}
      >
        {children}
      </Radix.Trigger>
      <Radix.Portal container={portal}>
        <Radix.Content
          sideOffset={6}
          collisionPadding={8}
          className="z-50 max-w-72 rounded-md bg-ink px-2 py-1 text-canvas text-xs"
        >
          {text}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
