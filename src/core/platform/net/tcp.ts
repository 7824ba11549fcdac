import { Socket } from 'node:net';
import { onAbort, sleep, startDeadline } from '../../shared/support/abort.js';
import { NetError, toNetError } from './errors.js';
import { shrinkSocketBudget } from './socket-budget.js';

const LOCAL_FAULT_ATTEMPTS = 8;

/** Opens a TCP connection. A shortage on this machine is waited out, since it says nothing of the target. */
export async function dial(
  address: string,
  port: number,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<Socket> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await dialOnce(address, port, timeoutMs, signal);
    } catch (error) {
      const isLocal = error instanceof NetError && error.kind === 'local';
      if (!isLocal || attempt === LOCAL_FAULT_ATTEMPTS) throw error;
      if (error.message.includes('descriptors')) shrinkSocketBudget();
      await sleep(10 * 2 ** attempt, signal);
    }
  }
}

/** With nothing listening, the system can pick the destination as the source port, and the socket meets itself. */
export function isConnectedToItself(socket: Socket): boolean {
  return socket.localPort === socket.remotePort && socket.localAddress === socket.remoteAddress;
}

function dialOnce(address: string, port: number, timeoutMs: number, signal: AbortSignal): Promise<Socket> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const socket = new Socket();
    const fail = (error: unknown): void => {
      cancelDeadline();
      stopListening();
      socket.destroy();
      reject(error);
    };
    const cancelDeadline = startDeadline(timeoutMs, () =>
      fail(new NetError('timeout', 'The connection timed out')),
    );
    const stopListening = onAbort(signal, () => fail(signal.reason));

    socket.on('error', (error) => fail(toNetError(error)));
    socket.once('connect', () => {
      if (isConnectedToItself(socket)) {
        // A reset leaves nothing in TIME_WAIT to block the next try.
        socket.resetAndDestroy();
        fail(new NetError('refused', 'The connection was refused'));
        return;
      }
      cancelDeadline();
      stopListening();
      resolve(socket);
    });
    socket.connect({ host: address, port, noDelay: true });
  });
}
