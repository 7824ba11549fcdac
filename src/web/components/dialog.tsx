import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { cx } from '../support/classes.js';
import { Button, type ButtonProps } from './button.js';
import { DraftContext } from './draft.js';
import { useRoot } from './root.js';
import { useLeaving } from './use-leaving.js';

const CENTRED = 'inset-x-4 top-[8dvh] mx-auto max-h-[84dvh] animate-rise rounded-xl border';

const SHAPES = {
  sm: `${CENTRED} max-w-md`,
  md: `${CENTRED} max-w-xl`,
  lg: `${CENTRED} max-w-3xl`,
  left: 'inset-y-0 left-0 w-72 border-r',
  right: 'inset-y-0 right-0 w-full max-w-3xl border-l',
};

/** What is asked before a dialog closes with something that would be lost. */
interface LossQuestion {
  title: string;
  description: string;
  action: string;
}

const UNSAVED: LossQuestion = {
  title: 'Discard your changes?',
  description: 'What you entered here has not been saved.',
  action: 'Discard',
};

interface DialogProps {
  title: ReactNode;
  description?: ReactNode;
  shape?: keyof typeof SHAPES;
  /** While true, the dialog cannot be closed. */
  locked?: boolean;
  /** While set, a click beside the dialog does nothing, and every other way out of it asks first. */
  unsaved?: boolean | LossQuestion;
  onClose: () => void;
  children?: ReactNode;
}

/** The element to focus on closing. A menu item is unmounted by then, so its menu's button is used. */
function openerOf(): Element | null {
  const menuButton = document.activeElement?.closest('[role=menu]')?.getAttribute('aria-labelledby');
  return menuButton ? document.getElementById(menuButton) : document.activeElement;
}

/** Open for as long as it is rendered. */
export function Dialog({
  title,
  description,
  shape = 'sm',
  locked,
  unsaved,
  onClose,
  children,
}: DialogProps): ReactNode {
  const { portal } = useRoot();
  const [opener] = useState(openerOf);
  const { ask, leave, stay, onLinkClick } = useLeaving(Boolean(unsaved) && !locked, onClose);
  const close = (): void => {
    if (!locked) (unsaved ? ask : onClose)();
  };
  // This handler runs a moment after closing, when the user may be typing elsewhere.
  const returnFocus = (): void => {
    if (opener instanceof HTMLElement && !document.activeElement?.matches('input, textarea')) opener.focus();
  };
  // Radix gives Escape to the newest layer alone, which may be a toast.
  const closeOnEscape = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape' || event.defaultPrevented) return;
    event.preventDefault();
    close();
  };
  return (
    <Radix.Root open onOpenChange={close}>
      <Radix.Portal container={portal}>
        {/* Radix's overlay would add an inline style sheet, which the content security policy forbids. */}
        <div data-backdrop className="pointer-events-auto fixed inset-0 z-40 bg-black/45" />
        <Radix.Content
          {...(description ? {} : { 'aria-describedby': undefined })}
          onKeyDown={closeOnEscape}
          onCloseAutoFocus={returnFocus}
          onInteractOutside={(event) => unsaved && event.preventDefault()}
          onClickCapture={onLinkClick}
          className={cx('fixed z-40 flex flex-col bg-surface shadow-float outline-none', SHAPES[shape])}
        >
          <div className="px-5 pt-4 pr-12 pb-3">
            <Radix.Title className="wrap-anywhere font-semibold text-lg tracking-tight">{title}</Radix.Title>
            {description && (
              <Radix.Description className="wrap-anywhere mt-1 text-muted text-sm">
                {description}
              </Radix.Description>
            )}
          </div>
          <div className="min-h-0 flex-1 overflow-y-auto overscroll-contain px-5 pt-1 pb-5">
            <DraftContext value={undefined}>{children}</DraftContext>
          </div>
          <Radix.Close
            aria-label="Close"
            disabled={locked}
            className="absolute top-3 right-3 grid size-8 place-items-center rounded-md text-muted hover:bg-subtle disabled:opacity-50"
          >
            <X />
          </Radix.Close>
          {leave && (
            <ConfirmDialog
              {...(typeof unsaved === 'object' ? unsaved : UNSAVED)}
              cancel="Go back"
              onConfirm={leave}
              onClose={stay}
            />
          )}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** Does what the dialog's cross does, and so asks first where that would. */
export function CloseButton(props: ButtonProps): ReactNode {
  return (
    <Radix.Close asChild>
      <Button {...props} />
    </Radix.Close>
  );
}

export function DialogActions({ children }: { children: ReactNode }): ReactNode {
  return <div className="flex flex-wrap justify-end gap-2 not-first:pt-2">{children}</div>;
}

/** Actions that stay in view while a long dialog scrolls. */
export function DialogFooter({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="sticky -bottom-5 -mx-5 mt-4 -mb-5 rounded-b-xl border-t bg-surface px-5 py-3">
      <DialogActions>{children}</DialogActions>
    </div>
  );
}

interface ConfirmProps extends Pick<DialogProps, 'title' | 'description' | 'onClose' | 'children'> {
  action: string;
  cancel?: string;
  busy?: boolean;
  onConfirm: () => void;
}

/** Asks before something is destroyed. */
export function ConfirmDialog({
  action,
  cancel = 'Cancel',
  busy,
  onConfirm,
  children,
  ...dialog
}: ConfirmProps): ReactNode {
  return (
    <Dialog locked={busy} {...dialog}>
      <div className="flex flex-col gap-4">
        {children}
        <DialogActions>
          <Button disabled={busy} onClick={dialog.onClose}>
            {cancel}
          </Button>
          <Button variant="danger" busy={busy} onClick={onConfirm}>
            {action}
          </Button>
        </DialogActions>
      </div>
    </Dialog>
  );
}
