import type { Severity } from '../../../shared/contracts/finding.js';
import type { Advisory } from '../advisory.js';
import type { FeedEntries } from '../stored.js';

export interface StarterEntry extends Pick<Advisory, 'description' | 'cwe' | 'ranges' | 'fixedIn'> {
  title: string;
  rating: Severity | [score: number, vector: string];
  kev?: FeedEntries['kev'];
}
