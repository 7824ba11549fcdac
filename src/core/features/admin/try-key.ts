import { saveSetting } from '../../platform/settings/settings.js';
import { sealedSamples } from '../../platform/store/sealed-samples.js';
import type { Store } from '../../platform/store/store.js';
import { unseal } from '../../platform/store/vault.js';

/** Throws if the key is lost or decrypts nothing that is stored. Otherwise describes the result. */
export async function tryKey({ db, vault }: Store): Promise<['ok' | 'warning', string]> {
  const samples = await sealedSamples(db);
  const [first] = samples;
  if (!first) {
    vault.seal('');
    return ['ok', 'The key is ready.'];
  }
  const key = vault.exportKey() ?? '';
  const closed = samples.filter(({ sealed }) => unseal(sealed, key) === undefined);
  if (closed.length === samples.length) vault.open(first.sealed);
  if (closed.length === 0) return ['ok', 'It opens what is stored.'];
  const kinds = [...new Set(closed.map(({ kind }) => kind))].join(', ');
  return [
    'warning',
    `Some of what is stored was encrypted with another key, and cannot be used (${kinds}). Set it up or scan again.`,
  ];
}

/** Marks the key as chosen, so that it is not taken for a wrong key while it decrypts nothing else. */
export function acceptKey({ db, vault }: Store): Promise<void> {
  return saveSetting(db, 'accepted_key', vault.seal(''));
}
