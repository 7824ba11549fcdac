import { readdirSync, readFileSync } from 'node:fs';
import { Semaphore } from '../../shared/support/semaphore.js';

const MAX_SOCKETS = 4096;
const MIN_SOCKETS = 2;
// For where the limit cannot be read. The smallest that systems commonly set is 256.
const SAFE_SOCKETS = 200;

/** How many sockets sweeps and probes may hold, leaving a share for HTTP, the store and the rest. */
export function socketCapacity(platform: NodeJS.Platform = process.platform): number {
  // Its sockets count towards no limit of open files.
  if (platform === 'win32') return MAX_SOCKETS;
  try {
    const free = (Number(openFileLimit(platform)) || Infinity) - readdirSync('/dev/fd').length;
    return Math.max(MIN_SOCKETS, Math.min(MAX_SOCKETS, Math.floor(free * 0.6)));
  } catch {
    return SAFE_SOCKETS;
  }
}

/** A number, or "unlimited". Node's report has it on Linux too, but takes far longer than the file. */
function openFileLimit(platform: NodeJS.Platform): number | string | undefined {
  if (platform === 'linux')
    return /^Max open files\s+(\w+)/m.exec(readFileSync('/proc/self/limits', 'utf8'))?.[1];
  const report = process.report.getReport() as { userLimits: { open_files: { soft: number | string } } };
  return report.userLimits.open_files.soft;
}

export const socketBudget = new Semaphore(socketCapacity());

export function shrinkSocketBudget(): void {
  socketBudget.shrink(MIN_SOCKETS);
}
