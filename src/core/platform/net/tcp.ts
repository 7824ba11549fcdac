import { Socket } from 'node:net';
import { onAbort, sleep, startDeadline } from '../../shared/support/abort.js';
import { codeOf } from '../../shared/support/errors.js';
import { NetError, toNetError } from './errors.js';
import { shrinkSocketBudget } from './socket-budget.js';

const LOCAL_FAULT_ATTEMPTS = 8;
const REFUSED = new NetError('refused', 'The connection was refused');
const TIMED_OUT = new NetError('timeout', 'The connection timed out');

/** Opens a TCP connection. */
export async function dial(
  address: string,
  port: number,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<Socket> {
  const outcome = await connect(address, port, timeoutMs, signal);
  if (outcome instanceof NetError) throw outcome;
  return outcome;
}

/** Connects and hangs up. Gives the failure, or undefined if the port is open. Rejects only when the signal aborts. */
export async function connectAndClose(
  address: string,
  port: number,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<NetError | undefined> {
  const outcome = await connect(address, port, timeoutMs, signal);
  if (outcome instanceof NetError) return outcome;
  outcome.destroy();
  return undefined;
}

/** A TCP self-connect: with nothing listening, the system can pick the destination as the source port. */
export function isConnectedToItself(socket: Socket): boolean {
  return socket.localPort === socket.remotePort && socket.localAddress === socket.remoteAddress;
}

/**
 * Returns a failure instead of throwing it, which is costly in a port scan, where nearly every connect fails.
 * A shortage on this machine is waited out, since it says nothing of the target.
 */
async function connect(
  address: string,
  port: number,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<Socket | NetError> {
  for (let attempt = 1; ; attempt++) {
    const outcome = await connectOnce(address, port, timeoutMs, signal);
    const isLocal = outcome instanceof NetError && outcome.kind === 'local';
    if (!isLocal || attempt === LOCAL_FAULT_ATTEMPTS) return outcome;
    if (outcome.message.includes('descriptors')) shrinkSocketBudget();
    await sleep(10 * 2 ** attempt, signal);
  }
}

function connectOnce(
  address: string,
  port: number,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<Socket | NetError> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const socket = new Socket();
    const end = (outcome: Socket | NetError): void => {
      cancelDeadline();
      stopListening();
      if (outcome !== socket) socket.destroy();
      resolve(outcome);
    };
    const cancelDeadline = startDeadline(timeoutMs, () => end(TIMED_OUT));
    const stopListening = onAbort(signal, () => {
      reject(signal.reason);
      end(TIMED_OUT);
    });

    socket.on('error', (error) => end(codeOf(error) === 'ECONNREFUSED' ? REFUSED : toNetError(error)));
    socket.on('connect', () => {
      if (!isConnectedToItself(socket)) return end(socket);
      // A reset leaves nothing in TIME_WAIT to block the next try.
      socket.resetAndDestroy();
      end(REFUSED);
    });
    socket.connect({ host: address, port, noDelay: true });
  });
}
