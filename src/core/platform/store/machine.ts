import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { keyOf } from './sql.js';

const keys = new Map<string, string>();

/** Process ids (`pid`) and loopback addresses (`net`) mean the same only within one boot of one machine, and one container. */
export function namespaceKey(kind: 'pid' | 'net'): string {
  const key =
    keys.get(kind) ??
    keyOf(
      hostname(),
      orNothing(() => readFileSync('/proc/sys/kernel/random/boot_id', 'utf8')),
      orNothing(() => readlinkSync(`/proc/self/ns/${kind}`)),
    );
  keys.set(kind, key);
  return key;
}

/** Returns an empty string if the read fails, for files that only some systems have. */
export function orNothing(read: () => string): string {
  try {
    return read();
  } catch {
    return '';
  }
}
