import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { Toast } from 'radix-ui';
import type { ReactNode } from 'react';
import { toast, useToast } from '../support/toast.js';
import { useRoot } from './root.js';

const SHOWN_MS = 5000;
const SWIPE_PIXELS = 50;

export function Toaster(): ReactNode {
  const { portal } = useRoot();
  const notice = useToast();
  return (
    <Toast.Provider
      announcerContainer={portal ?? undefined}
      duration={SHOWN_MS}
      swipeDirection="right"
      swipeThreshold={SWIPE_PIXELS}
    >
      {notice && (
        <Toast.Root
          key={notice.key}
          data-toast
          duration={notice.shownMs}
          onOpenChange={() => toast(undefined)}
          className="pointer-events-auto flex animate-rise gap-2.5 rounded-xl border border-line-strong bg-surface dark:bg-subtle p-3.5 text-sm shadow-float data-[swipe=move]:translate-x-(--radix-toast-swipe-move-x)"
        >
          {notice.destructive ? (
            <CircleAlert className="mt-0.5 text-danger" />
          ) : (
            <CircleCheck className="mt-0.5 text-success" />
          )}
          <div className="wrap-anywhere min-w-0 flex-1">
            <Toast.Title className={notice.destructive ? 'font-semibold text-danger' : 'font-semibold'}>
              {notice.title}
            </Toast.Title>
            {notice.text && <Toast.Description className="text-muted">{notice.text}</Toast.Description>}
          </div>
          <Toast.Close aria-label="Dismiss" className="grid size-6 place-items-center rounded-md text-muted">
            <X />
          </Toast.Close>
        </Toast.Root>
      )}
      <Toast.Viewport
        hotkey={['F8']}
        className="pointer-events-none fixed right-0 bottom-0 z-60 w-full max-w-sm p-4 outline-none"
      />
    </Toast.Provider>
  );
}
