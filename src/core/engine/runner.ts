import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { keyOf } from '../store/sql.js';
import { codeOf } from '../support/errors.js';
import { newId } from '../support/text.js';

/** A token for the right to write one scan's results. It also says which process holds it. */
export function newRunner(): string {
  return `${processTable()} ${process.pid} ${newId()}`;
}

/** True only for a process of this machine that has ended. Of any other, the heartbeat tells. */
export function isRunnerGone(runner: string): boolean {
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
