import { keyOf } from '../../platform/store/sql.js';
import type { Store } from '../../platform/store/store.js';
import { KEY_VARIABLE, type Vault } from '../../platform/store/vault.js';
import { ParapetError } from '../../shared/support/errors.js';
import { hasLapsed } from '../scans/runner.js';

/** Identifies a key without revealing it. Creates the key if there is none. */
export function keyIdOf(vault: Vault): string {
  vault.seal('');
  return keyOf('key', vault.exportKey());
}

/** With another key than the others', a process would fail every scan that it took. */
export async function assertSharesKey({ db, vault, home }: Store, isServer: boolean): Promise<void> {
  const remedy = `Set ${KEY_VARIABLE} to the content of secret.key in the first server's data folder, or copy that file to ${home}.`;
  if (!isServer && vault.exportKey() === null)
    throw new ParapetError(`A worker needs the key for stored credentials. ${remedy}`);
  const others = await db
    .selectFrom('workers')
    .select(['key_id', 'runner', 'last_seen_at as heartbeat_at'])
    .execute();
  if (others.some((other) => !hasLapsed(other) && other.key_id !== keyIdOf(vault)))
    throw new ParapetError(
      `Another server or worker on this database has a different key for stored credentials. ${remedy}`,
    );
}
