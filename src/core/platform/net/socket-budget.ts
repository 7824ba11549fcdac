import { readdirSync, readFileSync } from 'node:fs';
import { Semaphore } from '../../shared/support/semaphore.js';

const MAX_SOCKETS = 4096;
const MIN_SOCKETS = 2;
// The smallest limit that systems without /proc commonly set is 256.
const SOCKETS_WITHOUT_PROC = 200;

/** How many sockets sweeps and probes may hold, leaving a share for HTTP, the store and the rest. */
export function socketCapacity(): number {
  try {
    const limit = Number(
      /^Max open files\s+(\d+)/m.exec(readFileSync('/proc/self/limits', 'utf8'))?.[1] ?? Infinity,
    );
    const free = limit - readdirSync('/proc/self/fd').length;
    return Math.max(MIN_SOCKETS, Math.min(MAX_SOCKETS, Math.floor(free * 0.6)));
  } catch {
    return SOCKETS_WITHOUT_PROC;
  }
}

export const socketBudget = new Semaphore(socketCapacity());

export function shrinkSocketBudget(): void {
  socketBudget.shrink(MIN_SOCKETS);
}
