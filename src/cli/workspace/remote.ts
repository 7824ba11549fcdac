import { ApiClient } from '../../core/api/clients/api-client.js';
import { ApiError } from '../../core/api/clients/errors.js';
import type { Api } from '../../core/api/context.js';
import { endpointOf } from '../../core/shared/contracts/api/index.js';
import { onAbort } from '../../core/shared/support/abort.js';
import { ParapetError, RateLimitError } from '../../core/shared/support/errors.js';
import { plural } from '../../core/shared/support/text.js';
import { savedSession } from '../config/session.js';
import type { Workspace } from './workspace.js';

/** @param token By default `PARAPET_TOKEN`. Without one, the sign-in that is saved for this very server. */
export function openServer(
  server: string,
  token: string | null = process.env.PARAPET_TOKEN?.trim() || null,
): Workspace {
  const client = new ApiClient({ baseUrl: server, token: token ?? undefined, session: savedSession(server) });
  const api: Api = {
    async call(name, input, options) {
      const explain = (error: unknown): never => {
        if (!(error instanceof ApiError) || !error.refusal) throw error;
        const needsSignIn = error.refusal.kind === 'unauthenticated' && endpointOf(name).access !== 'public';
        throw needsSignIn ? signInNeeded(error.refusal, server, token) : withWait(error.refusal);
      };
      const response = await client.call(name, input, options).catch(explain);
      if (endpointOf(name).response !== 'events') return response;
      return catching(
        response as AsyncIterable<unknown>,
        explain,
      ) as AsyncIterable<unknown> as typeof response;
    },
  };
  return {
    ...api,
    server,
    async *run(id, signal) {
      const failure = new AbortController();
      const stopListening = onAbort(signal, () => {
        api.call('cancelScan', { id }).catch((error: unknown) => failure.abort(error));
      });
      try {
        yield* await api.call('watchScan', { id }, { signal: failure.signal });
        failure.signal.throwIfAborted();
      } finally {
        stopListening();
      }
    },
    detach: async () => {},
    close: () => client.close(),
  };
}

function signInNeeded({ message, kind }: ParapetError, server: string, token: string | null): ParapetError {
  const advice =
    token === null ? `Sign in with: parapet login ${server}` : 'PARAPET_TOKEN is wrong, revoked or expired.';
  return new ParapetError(`${message}\n${advice}`, kind);
}

function withWait(error: ParapetError): ParapetError {
  if (!(error instanceof RateLimitError)) return error;
  const seconds = error.retryAfterSeconds;
  return new RateLimitError(`${error.message} (${plural(Math.ceil(seconds / 60), 'minute')})`, seconds);
}

async function* catching<Item>(
  items: AsyncIterable<Item>,
  onError: (error: unknown) => never,
): AsyncGenerator<Item> {
  try {
    yield* items;
  } catch (error) {
    onError(error);
  }
}
