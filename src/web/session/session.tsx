import { type QueryClient, useQuery, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import {
  type Account,
  DEFAULT_SITE_NAME,
  type ResponseOf,
  SESSION_CHECK_MS,
} from '../../core/shared/contracts/index.js';
import { call, extendSession, forgetSession, onSessionEnd, renewSession } from '../api/client.js';
import { endpointOf } from '../api/endpoints.js';
import * as ui from '../components/index.js';
import { requiredContext } from '../support/context.js';
import { hasCode } from '../support/errors.js';
import { setDraftAuthor } from '../support/kept-drafts.js';
import { toastError } from '../support/toast.js';
import { useLiveUpdates } from './use-live-updates.js';

export type Site = ResponseOf<'getSite'>;

interface SessionData {
  site: Site;
  account: Account | null;
}

interface Session extends Partial<SessionData> {
  isLoading: boolean;
  /** False while the screens cannot follow the server. */
  isConnected: boolean;
  /** Set if the session could not be loaded. */
  error: Error | null;
  /** How the last session ended, until the next begins. */
  ending: 'expired' | 'signed-out' | undefined;
  /** Asks the server again, as after signing in. */
  reload: () => Promise<void>;
  signOut: () => Promise<void>;
}

const [SessionContext, useSession] = requiredContext<Session>('The session');

export { useSession };

/** The query has this key, so that an action that refreshes `getAccount` reloads the session. */
const KEY = ['getAccount'];

/** Asks the public endpoint first, so that an anonymous user's browser logs no refused request. */
async function loadSession(): Promise<SessionData> {
  const site = await call('getSite', {});
  if (!site.is_signed_in && !(site.can_refresh && (await renewSession()))) return { site, account: null };
  const account = await call('getAccount', {});
  setDraftAuthor(account.id);
  return { site, account };
}

async function renewIfEnding(): Promise<void> {
  const { expires_at } = await call('getSecurity', {});
  if (expires_at && Date.parse(expires_at) - Date.now() <= SESSION_CHECK_MS) await extendSession();
}

function dropAccount(client: QueryClient): void {
  client.setQueryData<SessionData>(KEY, (known) => known && { ...known, account: null });
}

export function SessionProvider({ children }: { children: ReactNode }): ReactNode {
  const client = useQueryClient();
  const { data, error, isPending, refetch } = useQuery({
    queryKey: KEY,
    queryFn: loadSession,
    meta: { alsoFollows: endpointOf('getSite').follows },
    // An anonymous user hears of no changes, and may be waiting for the end of maintenance.
    refetchInterval: ({ state }) => !state.data?.account && SESSION_CHECK_MS,
  });
  const userId = data?.account?.id;
  const [isLeaving, setLeaving] = useState(false);
  const isConnected = useLiveUpdates(isLeaving ? undefined : userId, data?.site.changes_cursor);
  const [ending, setEnding] = useState<Session['ending']>();

  useEffect(() => onSessionEnd(() => dropAccount(client)), [client]);
  useEffect(() => {
    if (!userId) return undefined;
    // If this session ends without a sign-out, it has expired.
    setEnding('expired');
    setLeaving(false);
    // A failed check is harmless: the next rejected call renews the session.
    const timer = setInterval(() => renewIfEnding().catch(() => {}), SESSION_CHECK_MS);
    return () => {
      clearInterval(timer);
      // One user's cached data must not be shown to the next.
      client.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== KEY[0] });
    };
  }, [client, userId]);

  const session = useMemo<Session>(() => {
    return {
      ...data,
      isLoading: isPending,
      isConnected,
      error: data ? null : error,
      ending: data?.account ? undefined : ending,
      reload: async () => void (await refetch()),
      signOut: async () => {
        // Otherwise the stream could tell of it first, and it would look like an expiry.
        setLeaving(true);
        try {
          await call('signOut', {});
        } catch (failure) {
          if (!hasCode(failure, 'unauthenticated')) {
            setLeaving(false);
            return toastError('Logout Failed', failure);
          }
        }
        forgetSession();
        setDraftAuthor(undefined);
        setEnding('signed-out');
        dropAccount(client);
      },
    };
  }, [client, data, error, isPending, isConnected, ending, refetch]);

  return (
    <SessionContext value={session}>
      <ui.SiteName value={data?.site.name ?? DEFAULT_SITE_NAME}>{children}</ui.SiteName>
    </SessionContext>
  );
}
