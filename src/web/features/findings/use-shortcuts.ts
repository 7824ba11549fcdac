import { useEffect, useEffectEvent } from 'react';

const TAKES_EVERY_KEY = 'input, textarea, select, [contenteditable], [role=menu]';
const TAKES_ENTER_AND_SPACE = 'button, summary, a:not(tr a)';

/**
 * Runs the handler of a key, unless the key is meant for a control, a dialog or a host application.
 * `ownDialogs` is the number of open dialogs that the keys work in.
 */
export function useShortcuts(handlers: Record<string, (() => void) | undefined>, ownDialogs: number): void {
  const handle = useEffectEvent((event: KeyboardEvent) => {
    const { key, target, ctrlKey, metaKey, altKey, defaultPrevented } = event;
    const handler = handlers[key];
    if (!handler || ctrlKey || metaKey || altKey || defaultPrevented || !(target instanceof Element)) return;
    if (target !== document.body && !target.closest('.parapet')) return;
    if (target.closest(TAKES_EVERY_KEY)) return;
    if (['Enter', ' '].includes(key) && target.closest(TAKES_ENTER_AND_SPACE)) return;
    if (document.querySelectorAll('[role=dialog]').length > ownDialogs) return;
    event.preventDefault();
    // A letter that is held down must not triage one finding after another.
    if (!event.repeat || /^(?:j|k|Arrow\w+)$/.test(key)) handler();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => handle(event);
    document.addEventListener('keydown', listener);
    return () => document.removeEventListener('keydown', listener);
  }, []);
}
