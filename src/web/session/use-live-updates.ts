import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useState, useSyncExternalStore } from 'react';
import { ChangeCursor, followChanges } from '../api/follow-changes.js';
import { Refresher } from '../api/refresher.js';

/** For the calls that follow the time. */
const TICK_MS = 15_000;

function onVisibility(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener);
  return () => document.removeEventListener('visibilitychange', listener);
}

/**
 * Keeps every call on screen up to date while a user is signed in, and returns whether the server can be reached.
 * A hidden tab holds no connection, and catches up when it is shown.
 */
export function useLiveUpdates(userId: string | undefined, after: string | null | undefined): boolean {
  const client = useQueryClient();
  const isVisible = useSyncExternalStore(onVisibility, () => !document.hidden);
  const [isConnected, setConnected] = useState(true);
  // The session's first cursor is from before all of its calls. Those of its reloads are not.
  const [start, setStart] = useState<{ userId?: string; cursor?: ChangeCursor }>({});
  if (start.userId !== userId)
    setStart({ userId, cursor: userId ? new ChangeCursor(after ?? undefined) : undefined });
  const { cursor } = start;

  useEffect(() => {
    if (!cursor || !isVisible) return undefined;
    const leaving = new AbortController();
    const refresher = new Refresher(client);
    const timer = setInterval(() => refresher.tick(), TICK_MS);
    void followChanges(cursor, {
      signal: leaving.signal,
      onChanges: (changes) => refresher.apply(changes),
      onConnection: setConnected,
    });
    return () => {
      clearInterval(timer);
      leaving.abort();
    };
  }, [client, cursor, isVisible]);
  return isConnected;
}
