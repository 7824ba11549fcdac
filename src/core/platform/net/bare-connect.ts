// A connect on libuv's own handle. A net.Socket and its error take three times as long, which is most of a sweep.

import { getSystemErrorName } from 'node:util';
import { onAbort, startDeadline } from '../../shared/support/abort.js';
import { NetError, toNetError } from './errors.js';
import { dial } from './tcp.js';

/** The binding is no public interface, so any other version of Node takes the slow way. */
const TESTED_NODE = /^(?:20|22|24)\./;

interface Request {
  oncomplete(status: number): void;
}

interface Handle {
  connect(request: Request, address: string, port: number): number;
  connect6(request: Request, address: string, port: number): number;
  getsockname(into: { port?: number }): number;
  reset(): number;
  close(): void;
}

interface Binding {
  TCP: new (type: number) => Handle;
  TCPConnectWrap: new () => Request;
  constants: { SOCKET: number };
}

let binding: Binding | null | undefined;

function loadBinding(): Binding | null {
  if (!TESTED_NODE.test(process.versions.node)) return null;
  try {
    return (process as unknown as { binding(name: string): Binding }).binding('tcp_wrap');
  } catch {
    // Node's permission model forbids it.
    return null;
  }
}

/** Connects and hangs up. Gives the failure, or undefined if the port is open. Rejects only when the signal aborts. */
export async function connectAndClose(
  address: string,
  port: number,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<NetError | undefined> {
  if (binding === undefined) binding = loadBinding();
  if (binding) {
    const failure = await connectBare(binding, address, port, timeoutMs, signal);
    if (failure?.kind !== 'local') return failure;
  }
  try {
    (await dial(address, port, timeoutMs, signal)).destroy();
    return undefined;
  } catch (error) {
    if (error instanceof NetError) return error;
    throw error;
  }
}

const errorWith = (code: string): Error => Object.assign(new Error(code), { code });
const failuresByStatus = new Map<number, NetError>();

function failureOf(status: number): NetError {
  const failure = failuresByStatus.get(status) ?? toNetError(errorWith(getSystemErrorName(status)));
  failuresByStatus.set(status, failure);
  return failure;
}

function connectBare(
  { TCP, TCPConnectWrap, constants }: Binding,
  address: string,
  port: number,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<NetError | undefined> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const handle = new TCP(constants.SOCKET);
    const request = new TCPConnectWrap();
    const end = (failure?: NetError): void => {
      request.oncomplete = () => {};
      cancelDeadline();
      stopListening();
      handle.close();
      resolve(failure);
    };
    const cancelDeadline = startDeadline(timeoutMs, () => end(toNetError(errorWith('ETIMEDOUT'))));
    const stopListening = onAbort(signal, () => {
      reject(signal.reason);
      end();
    });

    request.oncomplete = (status) => {
      if (status !== 0) return end(failureOf(status));
      const own: { port?: number } = {};
      handle.getsockname(own);
      if (own.port !== port) return end();
      // It may have met itself, which `dial` can tell.
      handle.reset();
      end(new NetError('local', 'The source port was the destination'));
    };
    const status = address.includes(':')
      ? handle.connect6(request, address, port)
      : handle.connect(request, address, port);
    if (status !== 0) end(failureOf(status));
  });
}
