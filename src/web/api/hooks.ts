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
import type { CallName, InputOf, ResponseOf } from '../../core/shared/contracts/index.js';
import { hasCode } from '../support/errors.js';
import { toastError } from '../support/toast.js';
import { call } from './client.js';
import { type Submission, useSubmission } from './use-submission.js';

export const POLL_MS = 5000;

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

export function createQueryClient(): QueryClient {
  // Reloading the session shows the maintenance or enrolment page.
  const onError = (error: Error): void => {
    if (hasCode(error, 'maintenance', 'two_factor_required'))
      void client.invalidateQueries({ queryKey: ['getAccount'] });
  };
  const client = new QueryClient({
    queryCache: new QueryCache({ onError }),
    mutationCache: new MutationCache({ onError }),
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

type CallOptions<Name extends CallName> = Omit<UseQueryOptions<ResponseOf<Name>>, 'queryKey' | 'queryFn'>;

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

/** Reads from the API. The query's key is `[name, input]`. */
export function useCall<Name extends CallName>(
  name: Name,
  input: InputOf<Name>,
  options: CallOptions<Name> = {},
): UseQueryResult<ResponseOf<Name>> {
  return useQuery<ResponseOf<Name>>({
    queryKey: [name, input],
    queryFn: ({ signal }) => read(name, input, signal),
    ...options,
  });
}

export const usePolledCall: typeof useCall = (name, input, options) =>
  useCall(name, input, { refetchInterval: POLL_MS, ...options });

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
