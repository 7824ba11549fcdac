import type { Topic } from '../../../shared/catalogue/topics.js';
import type { FrameworkId } from '../../../shared/contracts/compliance.js';

/** A framework. The identifiers are its own; the labels, and what a scanner can show of each, are ours. */
export interface Standard {
  name: string;
  description: string;
  category: string;
  unit: string;
  /** The labels by group and identifier. */
  groups: Record<string, Record<string, string>>;
  /** The evidence that bears on a requirement. One that is not here needs documents or people. */
  topics: Record<string, readonly Topic[]>;
  /** Those that a scanner says most about. They start with a high priority. */
  foremost: readonly string[];
  /** Those that a clean and complete scan meets without an attestation. */
  shownByScans?: readonly string[];
  summarises?: readonly FrameworkId[];
}
