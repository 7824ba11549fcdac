import { useSyncExternalStore } from 'react';
import { readStored, store } from '../../support/storage.js';

// Storage only says where to begin: a choice made in another tab must not move this one's next scan.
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
