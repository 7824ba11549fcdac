import type { Database, Engine } from '../sql.js';
import type { Vault } from '../vault.js';
import { scansAndFindings } from './001-scans-and-findings.js';
import { accounts, findingTallies } from './002-accounts.js';
import { feeds } from './003-feeds.js';
import { duties } from './004-duties.js';
import { assets, assetTriggers } from './005-assets.js';
import { schedules } from './006-schedules.js';
import { monitoring } from './007-monitoring.js';
import { outbox } from './008-outbox.js';
import { compliance } from './009-compliance.js';
import { teams } from './010-teams.js';
import { workers } from './011-workers.js';
import { assetSites } from './012-asset-sites.js';
import { importTimes } from './013-import-times.js';
import { secrets } from './014-secrets/columns.js';
import { confirmedAddresses } from './015-confirmed-addresses.js';
import { controls } from './016-controls.js';
import { callbacks } from './017-callbacks.js';
import { signInFailures } from './018-sign-in-failures.js';
import { tickets } from './019-tickets.js';
import { reportDrafts } from './020-report-drafts.js';
import { changes } from './021-changes.js';
import { traffic } from './022-traffic.js';
import { snapshotFiles } from './023-snapshot-files.js';

export interface Migration {
  name: string;
  /** SQL that both SQLite and PostgreSQL accept. */
  statements: readonly string[];
  /** What follows them on one database alone. Queries must not need to know of it. */
  byEngine?: Record<Engine, readonly string[]>;
  /** Takes out of the rows what they should not hold, after all statements. The database is then compacted. */
  erase?(trx: Database, vault: Vault): Promise<void>;
}

/** A migration's version is its position, from 1. Once released it is never edited: add another. */
export const MIGRATIONS: readonly Migration[] = [
  { name: 'scans and findings', statements: scansAndFindings },
  { name: 'accounts', statements: accounts, byEngine: findingTallies },
  { name: 'feeds', statements: feeds },
  { name: 'duties', statements: duties },
  { name: 'assets', statements: assets, byEngine: assetTriggers },
  { name: 'schedules', statements: schedules },
  { name: 'monitoring and warnings', statements: monitoring },
  { name: 'outbox and SIEM', statements: outbox },
  { name: 'compliance', statements: compliance },
  { name: 'teams', statements: teams },
  { name: 'workers', statements: workers },
  { name: 'sites of one host', statements: assetSites },
  { name: 'import times', statements: importTimes },
  {
    name: 'secrets',
    statements: secrets,
    erase: async (trx, vault) => (await import('./014-secrets/rows.js')).rewriteSecrets(trx, vault),
  },
  { name: 'confirmed addresses', statements: confirmedAddresses },
  { name: 'controls of findings', statements: controls },
  { name: 'callbacks', statements: callbacks },
  { name: 'failures of sign-ins', statements: signInFailures },
  { name: 'tickets and profile credentials', statements: tickets },
  { name: 'report drafts', statements: reportDrafts },
  { name: 'changes', statements: [], byEngine: changes },
  { name: 'HTTP traffic', statements: traffic },
  { name: 'files of snapshots', statements: snapshotFiles },
];
