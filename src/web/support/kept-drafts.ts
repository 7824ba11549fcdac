import { useSyncExternalStore } from 'react';
import { askBeforeUnload } from './unload.js';

type Values = Readonly<Record<string, unknown>>;

export interface Edits {
  /** What differs from the saved state, by the name of its field. */
  values: Values;
  /** `values` as they were when the form was last submitted. */
  sent: Values;
}

/** Where a form is, for the list of what is not saved. */
export interface DraftPlace {
  label: string;
  path: string;
  projectId?: string;
}

export const NO_EDITS: Edits = { values: {}, sent: {} };

// In memory alone, never in the browser's storage: any field may hold a secret.
let kept: ReadonlyMap<string, Edits & DraftPlace> = new Map();
let authorId: string | undefined;
let stopAsking: (() => void) | undefined;
const listeners = new Set<() => void>();

function replace(drafts: typeof kept): void {
  kept = drafts;
  stopAsking?.();
  stopAsking = drafts.size > 0 ? askBeforeUnload() : undefined;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function keyOfPlace({ path, projectId = '' }: DraftPlace): string {
  return `${projectId} ${path}`;
}

export function changeKeptDraft(place: DraftPlace, change: (edits: Edits) => Edits): void {
  const [drafts, key] = [new Map(kept), keyOfPlace(place)];
  const edits = change(drafts.get(key) ?? NO_EDITS);
  if (Object.keys(edits.values).length > 0) drafts.set(key, { ...edits, ...place });
  else drafts.delete(key);
  replace(drafts);
}

/** Drafts outlast a session that expires, but not a sign-out or another user's sign-in. */
export function setDraftAuthor(userId: string | undefined): void {
  if (userId !== authorId) replace(new Map());
  authorId = userId;
}

export function useKeptDrafts(): typeof kept {
  return useSyncExternalStore(subscribe, () => kept);
}
