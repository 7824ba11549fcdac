import { useSyncExternalStore } from 'react';
import { messageOf } from './errors.js';

interface ToastContent {
  title: string;
  text?: string;
  destructive?: boolean;
  shownMs?: number;
}

let current: (ToastContent & { key: number }) | undefined;
let count = 0;
const listeners = new Set<() => void>();

/** One toast is visible at a time, so this replaces the last. Undefined dismisses it. */
export function toast(notice: ToastContent | undefined): void {
  current = notice && { ...notice, key: ++count };
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function toastError(title: string, error: unknown, fallback?: string): void {
  toast({ title, text: messageOf(error, fallback), destructive: true });
}

export function useToast(): typeof current {
  return useSyncExternalStore(subscribe, () => current);
}
