import { SEALED_TEXT, unseal, type Vault } from '../../platform/store/vault.js';
import type { Batch } from './batch.js';

/** Re-encrypts a backup's credentials with this installation's key, so that the key never changes under a running server. */
export class Resealer {
  unreadable = 0;

  constructor(
    private readonly backupKey: string | null,
    private readonly vault: Vault,
  ) {}

  async *reseal(batches: AsyncIterable<Batch>): AsyncGenerator<Batch> {
    for await (const batch of batches) {
      const rows = batch.rows.map((row) =>
        row.map((value) =>
          typeof value === 'string' ? value.replace(SEALED_TEXT, (sealed) => this.convert(sealed)) : value,
        ),
      );
      yield { ...batch, rows };
    }
  }

  private convert(sealed: string): string {
    const ownKey = this.vault.exportKey();
    if (ownKey !== null && unseal(sealed, ownKey) !== undefined) return sealed;
    const text = this.backupKey === null ? undefined : unseal(sealed, this.backupKey);
    if (text !== undefined) return this.vault.seal(text);
    this.unreadable++;
    return sealed;
  }
}
