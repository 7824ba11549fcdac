import type { Evidence } from '../../../shared/contracts/finding.js';
import type { Mention } from './mention.js';

/** What one search found. */
export interface Results {
  domain: string;
  mentions: readonly Mention[];
  /** It was for the domain alone, and not for the domain with a further word. */
  isGeneral: boolean;
  evidence(summary: string, shown: readonly Mention[]): Evidence;
}
