import {
  keepPreviousData,
  MutationCache,
  QueryCache,
  QueryClient,
  type UseQueryOptions,
  type UseQueryResult,
  useQuery,
  useQueryClient,
} from '@tanstack/react-query';
import { useCallback } from 'react';
import type { CallName, Followed, InputOf, ResponseOf } from '../../core/shared/contracts/index.js';
import { hasCode, isOutage } from '../support/errors.js';
import { toastError } from '../support/toast.js';
import { call } from './client.js';
import { type Submission, useSubmission } from './use-submission.js';

/** The calls that say who the user is and what they may open. */
export const ACCOUNT_CALLS: CallName[] = ['getAccount', 'listProjects'];

/** The calls that a triage or a retest makes stale. */
export const FINDING_CALLS: CallName[] = [
  'listFindings',
  'listRecentFindings',
  'getFinding',
  'assessFinding',
  'getStatistics',
  'getScanOverview',
  'diffScans',
];

/** A refusal may mean that the user's role, tier or projects have changed, or that the site is closed. */
function callsInDoubt(error: Error): CallName[] {
  if (hasCode(error, 'forbidden', 'tier', 'quota', 'not_found')) return ACCOUNT_CALLS;
  return hasCode(error, 'maintenance', 'two_factor_required') ? ['getAccount'] : [];
}

export function createQueryClient(): QueryClient {
  const onError = (error: Error, failed?: unknown): void => {
    for (const name of callsInDoubt(error).filter((each) => each !== failed))
      void client.invalidateQueries({ queryKey: [name] }, { cancelRefetch: false });
  };
  const client = new QueryClient({
    queryCache: new QueryCache({ onError: (error, { queryKey }) => onError(error, queryKey[0]) }),
    mutationCache: new MutationCache({ onError: (error) => onError(error) }),
    defaultOptions: {
      // A server on loopback answers even when the browser reports being offline.
      queries: {
        networkMode: 'always',
        retry: (failures, error) => failures < 1 && hasCode(error, 'network'),
      },
      mutations: { networkMode: 'always' },
    },
  });
  return client;
}

type CallOptions<Name extends CallName> = Omit<
  UseQueryOptions<ResponseOf<Name>>,
  'queryKey' | 'queryFn' | 'refetchInterval' | 'meta'
> & {
  /** Beside the topics of its contract. */
  alsoFollows?: Followed[];
};

/** A page that is past the end, as after its last rows were removed, gives way to the last page. */
async function read<Name extends CallName>(
  name: Name,
  input: InputOf<Name>,
  signal: AbortSignal,
): Promise<ResponseOf<Name>> {
  const response = await call(name, input, { signal });
  const { page = 1, limit = 1, total = 0 } = response as Partial<Record<'page' | 'limit' | 'total', number>>;
  const last = Math.max(1, Math.ceil(total / limit));
  return page > last ? read(name, { ...input, page: last }, signal) : response;
}

/**
 * Reads from the API, and again whenever a topic changes that the call's contract `follows`. The query's key is
 * `[name, input]`.
 */
export function useCall<Name extends CallName>(
  name: Name,
  input: InputOf<Name>,
  { alsoFollows, ...options }: CallOptions<Name> = {},
): UseQueryResult<ResponseOf<Name>> {
  const query = useQuery<ResponseOf<Name>>({
    queryKey: [name, input],
    queryFn: ({ signal }) => read(name, input, signal),
    meta: { alsoFollows },
    ...options,
  });
  // What is now refused must not stay on screen. An outage leaves it there, with what was typed beside it.
  return query.isRefetchError && !isOutage(query.error)
    ? { ...query, data: undefined, isRefetchError: false, isLoadingError: true }
    : query;
}

/** Keeps the last response on screen while that for another page or filter loads. */
export const usePagedCall: typeof useCall = (name, input, options) =>
  useCall(name, input, { placeholderData: keepPreviousData, ...options });

/** Reads the named calls again, whatever their input. */
export function useRefresh(): (...names: CallName[]) => Promise<void> {
  const client = useQueryClient();
  return useCallback(
    (...names) =>
      client.invalidateQueries({ predicate: ({ queryKey }) => names.some((name) => name === queryKey[0]) }),
    [client],
  );
}

export interface ActionOptions<Name extends CallName> {
  /** The calls whose responses it makes stale. */
  refreshes?: CallName[];
  /** The title of the error toast. Without it, the caller must show `error`. */
  failure?: string;
  onSuccess?: (response: ResponseOf<Name>, input: InputOf<Name>) => void;
}

/** Changes something through the API. */
export function useAction<Name extends CallName>(
  name: Name,
  { refreshes = [], failure, onSuccess }: ActionOptions<Name> = {},
): Submission<ResponseOf<Name>, InputOf<Name>> {
  const refresh = useRefresh();
  return useSubmission<ResponseOf<Name>, InputOf<Name>>({
    mutationFn: (input) => call(name, input),
    onSuccess: async (response, input) => {
      await refresh(...refreshes);
      onSuccess?.(response, input);
    },
    onError: (error) => {
      if (hasCode(error, 'rate_limited')) void refresh('getSecurity');
      if (failure) toastError(failure, error);
    },
  });
}
