import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { clockMs } from '../store/clock.js';
import { keyOf } from '../store/sql.js';
import { codeOf } from '../support/errors.js';
import { newId } from '../support/text.js';

/** A running scan beats ten times a second; this much silence means that its process is gone. */
export const HEARTBEAT_LAPSE_MS = 20_000;

/** A token for the right to write one scan's results. It also says which process holds it. */
export function newRunner(): string {
  return `${processTable()} ${process.pid} ${newId()}`;
}

export function hasLapsed({
  runner,
  heartbeat_at,
}: {
  runner: string | null;
  heartbeat_at: string;
}): boolean {
  return (
    clockMs() - Date.parse(heartbeat_at) > HEARTBEAT_LAPSE_MS || (runner !== null && isRunnerGone(runner))
  );
}

/** True only for a process of this machine that has ended. Of any other, the heartbeat tells. */
function isRunnerGone(runner: string): boolean {
  const [table, pid] = runner.split(' ');
  if (table !== processTable()) return false;
  try {
    process.kill(Number(pid), 0);
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
  const isUnreaped = /\) Z [^)]*$/.test(orNothing(() => readFileSync(`/proc/${pid}/stat`, 'utf8')));
  return isUnreaped;
}

let ownTable: string | undefined;

/** Process ids mean the same only within one boot of one machine, and one container. */
function processTable(): string {
  ownTable ??= keyOf(
    hostname(),
    orNothing(() => readFileSync('/proc/sys/kernel/random/boot_id', 'utf8')),
    orNothing(() => readlinkSync('/proc/self/ns/pid')),
  );
  return ownTable;
}

function orNothing(read: () => string): string {
  try {
    return read();
  } catch {
    return '';
  }
}
