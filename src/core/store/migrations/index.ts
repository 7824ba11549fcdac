import { scansAndFindings } from './001-scans-and-findings.js';

export interface Migration {
  name: string;
  /** SQL that both SQLite and PostgreSQL accept. */
  statements: readonly string[];
}

/** A migration's version is its position, from 1. Once released it is never edited: add another. */
export const MIGRATIONS: readonly Migration[] = [
  { name: 'scans and findings', statements: scansAndFindings },
];
