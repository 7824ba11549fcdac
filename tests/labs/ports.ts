import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { Worker } from 'node:worker_threads';
import { atEnd, waitFor } from '../support/resources.js';

// Below the ephemeral range and apart for each test process, so that nothing else takes a port once it is let go.
const RANGE = 2000;
const FIRST = 20_000 + Number(process.env.VITEST_POOL_ID ?? 0) * RANGE;
let tried = 0;

/** A port that this process has just opened and closed again. */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = FIRST + (tried++ % RANGE);
    const server = createServer().listen(port, '127.0.0.1');
    if (await once(server, 'listening').catch(() => undefined)) {
      await once(server.close(), 'close');
      return port;
    }
  }
}

/** A port that drops connections as a firewall does: its listener is frozen and its queue is full. */
export async function filteredPort(): Promise<number> {
  const port = await freePort();
  const frozen = `require('net').createServer().listen({ port: ${port}, host: '127.0.0.1', backlog: 1 }, () => {
    require('worker_threads').parentPort.postMessage('listening');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  })`;
  const worker = new Worker(frozen, { eval: true });
  await once(worker, 'message');
  const fillers = Array.from({ length: 4 }, () => connect(port, '127.0.0.1').on('error', () => {}));
  await waitFor('the queue to fill', () => fillers.filter((socket) => !socket.connecting).length >= 2);
  atEnd(() => {
    for (const socket of fillers) socket.destroy();
    return worker.terminate();
  });
  return port;
}

export function accepts(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1', () => resolve(Boolean(socket.destroy()))).on('error', () =>
      resolve(false),
    );
  });
}
