import { useSyncExternalStore } from 'react';
import { readStored, store } from '../../support/storage.js';

// Storage gives only the initial project: a choice in another tab must not change this tab's project.
const chosen = new Map<string, string | null>();
const listeners = new Set<() => void>();

const keyOf = (userId: string): string => `parapet.project.${userId}`;

export function rememberProject(userId: string, projectId: string): void {
  chosen.set(userId, projectId);
  store(keyOf(userId), projectId);
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useRememberedProject(userId: string): string | null | undefined {
  return useSyncExternalStore(subscribe, () => {
    if (!chosen.has(userId)) chosen.set(userId, readStored(keyOf(userId)));
    return chosen.get(userId);
  });
}
