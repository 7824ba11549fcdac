import { Readable } from 'node:stream';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { admit } from '../../core/api/admit.js';
import type { Caller, Context } from '../../core/api/context.js';
import { perform } from '../../core/api/perform.js';
import { requestTimings } from '../../core/features/operations/request-timings.js';
import type { Serving } from '../../core/platform/settings/settings.js';
import { LIMITS } from '../../core/shared/catalogue/limits.js';
import { type Grant, grantSchema } from '../../core/shared/contracts/account.js';
import {
  CALL_NAMES,
  type CallName,
  type Download,
  EVENT_STREAM,
  endpointOf,
} from '../../core/shared/contracts/api/index.js';
import type { ChangeList } from '../../core/shared/contracts/changes.js';
import type { ScanUpdate } from '../../core/shared/contracts/events.js';
import { onAbort } from '../../core/shared/support/abort.js';
import { bearerOf, clearCookies, moveIntoCookies } from '../plugins/cookies.js';
import { actorOf, callerOf } from '../plugins/guard.js';
import { assertOwnOrigin } from '../plugins/origins.js';
import type { ParapetOptions } from '../runtime/options.js';
import type { Runtime } from '../runtime/runtime.js';
import { ChangeFeed } from './changes.js';
import { changeFrames, EventStreams, scanFrames, type Watcher } from './events.js';
import { inputOf, receiveFiles } from './input.js';
import { LargeBodies, signalOfClose } from './large-bodies.js';

/** One route for each endpoint of the contracts. The core implements the calls. */
export function addApiRoutes(
  app: FastifyInstance,
  runtime: Runtime,
  options: ParapetOptions,
  serving: () => Promise<Serving>,
): void {
  const { store } = runtime;
  const callers = new WeakMap<FastifyRequest, Caller>();
  const largeBodies = new LargeBodies();
  const streams = new EventStreams(runtime.closing);
  const changeFeed = new ChangeFeed(store.db);

  for (const name of CALL_NAMES) {
    const endpoint = endpointOf(name);
    app.route({
      method: endpoint.method,
      url: endpoint.path,
      config: { access: endpoint.access },
      exposeHeadRoute: false,
      bodyLimit: endpoint.isLarge ? LIMITS.largeRequestBytes : LIMITS.requestBytes,
      async onRequest(request, reply) {
        reply.header('cache-control', 'no-store');
        await assertOwnOrigin(request, store.db, options);
        const caller = await callerOf(request, store.db, await serving());
        if (caller.actor) request.log = reply.log = request.log.child({ userId: caller.actor.id });
        await admit(store.db, caller, endpoint);
        if (endpoint.isLarge && caller.actor) await largeBodies.waitForTurn(reply, caller.actor.id);
        callers.set(request, caller);
      },
      async onResponse(_, reply) {
        if (reply.getHeader('content-type') !== EVENT_STREAM)
          requestTimings.get(store)?.(name, reply.statusCode, reply.elapsedTime / 1000);
      },
      handler(request, reply) {
        const caller = callers.get(request);
        if (!caller) throw new Error(`${name} was not admitted`);
        return answer(name, caller, reply);
      },
    });
  }

  async function answer(name: CallName, caller: Caller, reply: FastifyReply): Promise<unknown> {
    const { request } = reply;
    const endpoint = endpointOf(name);
    const input = inputOf(request, endpoint);
    const stop = new AbortController();
    onAbort(signalOfClose(reply), () => stop.abort());

    const body = Buffer.isBuffer(request.body) ? request.body : undefined;
    if (body || endpoint.isHeavy || endpoint.isHeavyWith?.some((field) => input[field])) {
      const heavy = await runtime.heavyCalls.call({ name, caller, input, body }, stop.signal, (folder) =>
        receiveFiles(request, folder),
      );
      if (heavy.download) offerAsDownload(reply, heavy.download);
      else reply.type('application/json; charset=utf-8');
      return reply.header('content-length', heavy.size).send(heavy.body);
    }

    const context: Context = {
      ...caller,
      store,
      signal: stop.signal,
      dispatch: (scanId) => runtime.dispatcher.dispatch(scanId),
      defer: (work) => runtime.defer(work),
    };
    const result = await perform(context, name, input);
    if (endpoint.endsAccess) await streams.checkAll();
    if (name === 'listChanges' && request.headers.accept === EVENT_STREAM) {
      const lists = changeFeed.follow(result as ChangeList, () => actorOf(request, store.db), stop.signal);
      return streams.send(reply, changeFrames(lists), { ...viewerOf(request, caller), stop });
    }
    if (endpoint.response === 'events') {
      const isStillAllowed = async (): Promise<boolean> => {
        const actor = await actorOf(request, store.db);
        return actor !== undefined && Boolean(await perform({ ...context, actor }, name, input));
      };
      return streams.send(reply, scanFrames(result as AsyncIterable<ScanUpdate>, stop.signal), {
        ...viewerOf(request, caller),
        stop,
        isStillAllowed,
      });
    }
    if (endpoint.response === 'file')
      return offerAsDownload(reply, result as Download).send(Readable.from((result as Download).content));
    if (endpoint.response === grantSchema && (input.cookies === true || renewsCookies(input)))
      return moveIntoCookies(reply, result as Grant, renewsCookies(input));
    if (name === 'signOut' && input.scope !== 'others') clearCookies(reply);
    return result;
  }
}

function viewerOf(request: FastifyRequest, { actor }: Caller): Pick<Watcher, 'userId' | 'browserId'> {
  const credential = bearerOf(request) ? undefined : actor?.credential;
  return { userId: actor?.id ?? '', browserId: credential?.kind === 'session' ? credential.id : undefined };
}

/** A session that came from a cookie goes back into one, so that no script can read its token. */
function renewsCookies({ grant_type, refresh_token }: Record<string, unknown>): boolean {
  return grant_type === 'refresh_token' && refresh_token === undefined;
}

/** Content from users and targets is sent as a download, and never rendered in this origin. */
function offerAsDownload(reply: FastifyReply, { name, mediaType }: Omit<Download, 'content'>): FastifyReply {
  const escaped = [...Buffer.from(name)].map((byte) => `%${byte.toString(16).padStart(2, '0')}`).join('');
  return reply.type(mediaType.startsWith('text/') ? `${mediaType}; charset=utf-8` : mediaType).headers({
    'content-disposition': `attachment; filename="${name.replace(/[^\w.-]/g, '_')}"; filename*=UTF-8''${escaped}`,
    'content-security-policy': "default-src 'none'; sandbox",
  });
}
