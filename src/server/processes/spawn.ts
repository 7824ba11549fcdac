import { type ChildProcess, fork } from 'node:child_process';
import { setPriority } from 'node:os';
import { createInterface } from 'node:readline';
import type { StoreOptions } from '../../core/platform/store/store.js';
import { IN_BACKGROUND } from '../../core/shared/support/background.js';
import { messageOf } from '../../core/shared/support/errors.js';
import { packageFile } from '../../core/shared/support/package-file.js';

/** Below the server's own, so that pages stay quick while the processors are busy. */
const NICENESS = 10;

export const STOP_WITHIN_MS = 5000;
const STOP = 'stop';

/** A scan's process was told to stop from outside, and its scan is to go on later. */
export const EXIT_SUSPENDED = 75;

export interface Parent {
  storage: Required<StoreOptions>;
  log: Record<'info' | 'error', (facts: object, message: string) => void>;
}

export function spawnProcess(
  entry: 'scan-process' | 'call-process' | 'job-process',
  args: string[],
  { storage, log }: Parent,
): ChildProcess {
  const child = fork(packageFile(`dist/cli/${entry}.cjs`), args, {
    // The server shuts it down gracefully.
    ...IN_BACKGROUND,
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    env: { ...process.env, PARAPET_HOME: storage.home, PARAPET_DATABASE_URL: storage.databaseUrl },
  });
  child.on('error', (err) => log.error({ err, entry }, 'A process failed'));
  if (child.stderr) createInterface(child.stderr).on('line', (line) => log.error({ entry, args }, line));
  try {
    if (child.pid !== undefined) setPriority(child.pid, NICENESS);
  } catch {
    // It has ended already, or the server runs at a lower priority still.
  }
  return child;
}

/** Resolves when the process is gone, or could not be started. */
export function endOf(child: ChildProcess): Promise<void> {
  return new Promise((resolve) => {
    child.once('exit', () => resolve());
    child.once('error', () => child.pid === undefined && resolve());
  });
}

/** Asks a running process to end, and kills it if it does not. */
export async function stopProcess(child: ChildProcess): Promise<void> {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  const lastResort = setTimeout(() => child.kill('SIGKILL'), STOP_WITHIN_MS);
  // By a message, since on Windows any signal kills at once.
  child.send(STOP, () => {});
  await endOf(child);
  clearTimeout(lastResort);
}

/** In a child process: calls `stop` when the server, or the system, asks it to end. */
export function onStop(stop: () => void): void {
  process.on('message', (message) => message === STOP && stop());
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, stop);
}

/** Ends a child process with its work, whatever that has left open. */
export function exitAfter(work: Promise<unknown>): void {
  work.then(
    () => process.exit(0),
    (error: unknown) => {
      console.error(messageOf(error));
      process.exit(1);
    },
  );
}
