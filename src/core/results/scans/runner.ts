import { readFileSync } from 'node:fs';
import { clockMs } from '../../platform/store/clock.js';
import { namespaceKey, orNothing } from '../../platform/store/machine.js';
import { codeOf } from '../../shared/support/errors.js';
import { newId } from '../../shared/support/text.js';

/** A running scan sends ten heartbeats a second. After this long without one, its process is presumed dead. */
export const HEARTBEAT_LAPSE_MS = 20_000;

/** A token for the right to write one scan's results. It also says which process holds it. */
export function newRunner(): string {
  return `${namespaceKey('pid')} ${process.pid} ${newId()}`;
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

/** True only for a process of this machine that has ended. For any other, the heartbeat decides. */
function isRunnerGone(runner: string): boolean {
  const [table, pid] = runner.split(' ');
  if (table !== namespaceKey('pid')) return false;
  try {
    process.kill(Number(pid), 0);
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
  const isUnreaped = /\) Z [^)]*$/.test(orNothing(() => readFileSync(`/proc/${pid}/stat`, 'utf8')));
  return isUnreaped;
}
