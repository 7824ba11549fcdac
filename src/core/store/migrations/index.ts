import type { Engine } from '../sql.js';
import { scansAndFindings } from './001-scans-and-findings.js';
import { accounts, findingTallies } from './002-accounts.js';
import { feeds } from './003-feeds.js';

export interface Migration {
  name: string;
  /** SQL that both SQLite and PostgreSQL accept. */
  statements: readonly string[];
  /** What follows them on one database alone. Queries must not need to know of it. */
  byEngine?: Record<Engine, readonly string[]>;
}

/** A migration's version is its position, from 1. Once released it is never edited: add another. */
export const MIGRATIONS: readonly Migration[] = [
  { name: 'scans and findings', statements: scansAndFindings },
  { name: 'accounts', statements: accounts, byEngine: findingTallies },
  { name: 'feeds', statements: feeds },
];
