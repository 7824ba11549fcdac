import type { ChangeLog } from './changes/change-log.js';
import type { Database, Engine } from './sql.js';
import type { Vault } from './vault.js';

/** Made only by `openStore`, in the top layer, which connects the layers between. */
export interface Store {
  db: Database;
  engine: Engine;
  /** The data folder of this machine. */
  home: string;
  /** Where the data is, fit to show: it holds no password. */
  location: string;
  vault: Vault;
  changes: ChangeLog;
  close(): Promise<void>;
}

export interface StoreOptions {
  /** By default `PARAPET_HOME`, or the system's data folder. */
  home?: string;
  /** By default `PARAPET_DATABASE_URL`. Without one, SQLite in the home folder. */
  databaseUrl?: string;
}
