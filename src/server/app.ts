import { X509Certificate } from 'node:crypto';
import type { Server } from 'node:https';
import { hostname } from 'node:os';
import Fastify, {
  type FastifyInstance,
  type FastifyRequest,
  type FastifyServerOptions,
  type LogLevel,
} from 'fastify';
import { folderOwner } from '../core/access/accounts/actor.js';
import { createOwnerLink } from '../core/access/accounts/links.js';
import { classifyAddress, isAddress } from '../core/platform/net/address.js';
import { readSettings } from '../core/platform/settings/settings.js';
import { submitPracticeScan } from '../core/results/scans/submit.js';
import { DEFAULT_SERVER } from '../core/shared/catalogue/limits.js';
import { codeOf, messageOf, ParapetError } from '../core/shared/support/errors.js';
import { newId } from '../core/shared/support/text.js';
import { describeServer, mount } from './plugin.js';
import { answerError } from './plugins/errors.js';
import type { ParapetOptions } from './runtime/options.js';
import { Runtime } from './runtime/runtime.js';

/** For the upload of a large import over a slow link. */
const REQUEST_TIMEOUT_MS = 1_800_000;
const FINISH_REQUESTS_MS = 10_000;

export interface ServerOptions extends Omit<ParapetOptions, 'isExposed'> {
  host?: string;
  /** 0 takes a free one. */
  port?: number;
  /** In PEM. */
  tls?: { cert: string; key: string };
  /** The addresses or ranges of proxies whose X-Forwarded headers are believed. */
  trustProxy?: readonly string[];
  /** Of the JSON lines on stderr. By default, none are written. */
  logLevel?: LogLevel;
}

export interface RunningServer {
  url: string;
  isExposed: boolean;
  app: FastifyInstance;
  /** A one-time link that signs the owner in, and leads on to a path of the dashboard. */
  ownerLink(next?: string): Promise<string>;
  /** Queues a scan of the practice site for the owner, and gives its id. */
  startDemo(): Promise<string>;
  /** Lets requests finish for a while, and leaves running scans for the next start. */
  close(): Promise<void>;
}

export async function startServer(given: ServerOptions = {}): Promise<RunningServer> {
  const { host = DEFAULT_SERVER.host, port = DEFAULT_SERVER.port, tls, trustProxy = [] } = given;
  const isLocal = isLoopback(host);
  const names = [
    host,
    ...(isLocal ? [] : [hostname()]),
    ...(tls ? namesIn(tls.cert) : []),
    ...(given.hosts ?? []),
  ];
  const isProxied =
    trustProxy.length > 0 || (given.url !== undefined && !isLoopback(new URL(given.url).hostname));
  const options = {
    ...given,
    hosts: names,
    isExposed: !isLocal || isProxied || (given.hosts?.length ?? 0) > 0,
  };

  const app = createApp(given);
  const runtime = await Runtime.open(given, app.log);
  await app.register((scope) => mount(scope, runtime, options));
  await app.listen({ host, port }).catch(async (error: unknown) => {
    await app.close();
    const problem =
      codeOf(error) === 'EADDRINUSE' ? 'the port is in use. Choose another with --port' : messageOf(error);
    throw new ParapetError(`The server cannot listen on ${host}:${port}: ${problem}.`);
  });

  const { url, practiceOrigins } = await runtime
    .start(() => describeServer(app, options))
    .catch(async (error: unknown) => {
      await app.close();
      throw error;
    });
  const { store, dispatcher } = runtime;
  return {
    url,
    isExposed: options.isExposed,
    app,
    ownerLink: async (next) =>
      (await createOwnerLink(store.db, (await readSettings(store.db)).site_url ?? url, next)).link,
    async startDemo() {
      const scanId = await submitPracticeScan(store, practiceOrigins, {
        actor: folderOwner(),
        isQueued: true,
      });
      dispatcher.dispatch(scanId);
      return scanId;
    },
    async close() {
      const giveUpAt = performance.now() + FINISH_REQUESTS_MS;
      // A connection that was busy at first would otherwise be kept alive for over a minute.
      const closer = setInterval(() => {
        if (performance.now() < giveUpAt) app.server.closeIdleConnections();
        else app.server.closeAllConnections();
      }, 50);
      await app.close().finally(() => clearInterval(closer));
    },
  };
}

function createApp({ tls, trustProxy = [], logLevel = 'silent' }: ServerOptions): FastifyInstance {
  const options: FastifyServerOptions<Server> = {
    trustProxy: trustProxy.length > 0 && [...trustProxy],
    requestTimeout: REQUEST_TIMEOUT_MS,
    routerOptions: { maxParamLength: 1000 },
    genReqId: newId,
    frameworkErrors: answerError,
    logger: {
      level: logLevel,
      stream: process.stderr,
      // Without the query, which may hold what a user searched for.
      serializers: {
        req: ({ method, url, ip }: FastifyRequest) => ({ method, url: url.split('?')[0], remoteAddress: ip }),
      },
    },
  };
  try {
    return Fastify({ ...options, https: tls ?? null });
  } catch (error) {
    throw new ParapetError(`The server cannot be set up: ${messageOf(error)}.`);
  }
}

function isLoopback(host: string): boolean {
  const bare = host.replace(/^\[|\]$/g, '');
  return bare === 'localhost' || (isAddress(bare) && classifyAddress(bare) === 'loopback');
}

function namesIn(certificate: string): string[] {
  try {
    return [...(new X509Certificate(certificate).subjectAltName ?? '').matchAll(/DNS:([\w.-]+)/g)].map(
      ([, name = '']) => name,
    );
  } catch {
    throw new ParapetError('The certificate cannot be read. Use PEM.');
  }
}
