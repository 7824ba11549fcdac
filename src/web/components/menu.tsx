import { Check, type LucideIcon } from 'lucide-react';
import { DropdownMenu as Radix } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import { cx } from '../support/classes.js';
import { useRoot } from './root.js';

const ITEM =
  'flex min-h-8 cursor-pointer select-none items-center gap-2 rounded-md px-2 py-1 text-sm outline-none data-disabled:cursor-not-allowed data-highlighted:bg-subtle data-disabled:opacity-50';

interface MenuProps {
  trigger: ReactElement;
  align?: 'start' | 'end';
  children: ReactNode;
}

export function Menu({ trigger, align = 'end', children }: MenuProps): ReactNode {
  const { portal } = useRoot();
  // A modal menu would lock scrolling with an inline style sheet, which the content security policy forbids.
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal container={portal}>
        <Radix.Content
          align={align}
          sideOffset={6}
          collisionPadding={8}
          className="z-50 max-h-[min(26rem,var(--radix-dropdown-menu-content-available-height))] min-w-52 max-w-80 animate-rise overflow-y-auto rounded-lg border bg-surface p-1 shadow-float outline-none"
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

export function MenuItem({
  icon: Icon,
  danger,
  children,
  ...rest
}: Radix.DropdownMenuItemProps & { icon?: LucideIcon; danger?: boolean }): ReactNode {
  return (
    <Radix.Item className={cx(ITEM, danger && 'text-danger')} {...rest}>
      {Icon && <Icon className={cx(!danger && 'text-muted')} />}
      {children}
    </Radix.Item>
  );
}

function Tick(): ReactNode {
  return (
    <Radix.ItemIndicator className="ml-auto text-accent">
      <Check />
    </Radix.ItemIndicator>
  );
}

/** Keeps the menu open, so that several can be ticked. */
export function MenuCheckItem({ children, ...rest }: Radix.DropdownMenuCheckboxItemProps): ReactNode {
  return (
    <Radix.CheckboxItem className={ITEM} onSelect={(event) => event.preventDefault()} {...rest}>
      {children}
      <Tick />
    </Radix.CheckboxItem>
  );
}

export const MenuRadioGroup = Radix.RadioGroup;

export function MenuRadioItem({ children, ...rest }: Radix.DropdownMenuRadioItemProps): ReactNode {
  return (
    <Radix.RadioItem className={ITEM} {...rest}>
      {children}
      <Tick />
    </Radix.RadioItem>
  );
}

export function MenuLabel({ children }: { children: ReactNode }): ReactNode {
  return <Radix.Label className="px-2 py-1.5 font-medium text-muted text-xs">{children}</Radix.Label>;
}

export function MenuSeparator(): ReactNode {
  return <Radix.Separator className="-mx-1 my-1 h-px bg-line" />;
}
