import { type MouseEvent, useEffect, useRef, useState } from 'react';
import { askBeforeUnload } from '../support/unload.js';

interface Leaving {
  /** Puts the question whether to close. */
  ask: () => void;
  /** While the question is open, its two answers. */
  leave: (() => void) | undefined;
  stay: () => void;
  onLinkClick: (event: MouseEvent) => void;
}

/** Holds back the ways out of a dialog while it is guarded: its links, the browser's Back button, and a reload. */
export function useLeaving(isGuarded: boolean, onClose: () => void): Leaving {
  const [question, setQuestion] = useState<{ link?: HTMLAnchorElement }>();
  const isConfirmed = useRef(false);

  useEffect(() => {
    if (!isGuarded) return undefined;
    const holdBack = (event: Event & { navigationType?: string }): void => {
      if (event.navigationType !== 'traverse' || !event.cancelable) return;
      event.preventDefault();
      setQuestion({});
    };
    const { navigation } = window as { navigation?: EventTarget };
    navigation?.addEventListener('navigate', holdBack);
    const stopAsking = askBeforeUnload();
    return () => {
      navigation?.removeEventListener('navigate', holdBack);
      stopAsking();
    };
  }, [isGuarded]);

  const leave = (): void => {
    setQuestion(undefined);
    isConfirmed.current = true;
    if (question?.link) question.link.click();
    else onClose();
    isConfirmed.current = false;
  };
  return {
    ask: () => setQuestion({}),
    leave: question && leave,
    stay: () => setQuestion(undefined),
    onLinkClick(event) {
      const link = (event.target as Element).closest('a');
      const opensElsewhere = link?.target || event.ctrlKey || event.metaKey || event.shiftKey;
      if (!isGuarded || !link || opensElsewhere || isConfirmed.current) return;
      event.preventDefault();
      setQuestion({ link });
    },
  };
}
