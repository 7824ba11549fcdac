import { STARTER_SET } from '../../../shared/catalogue/feeds.js';
import type { Advisory } from '../advisory.js';
import { severityOf } from '../severity.js';
import type { FeedEntries } from '../stored.js';
import type { StarterEntry } from './entry.js';
import { LIBRARY_ADVISORIES } from './libraries.js';
import { SERVER_ADVISORIES } from './servers.js';

/** The date of the oldest data that the entries were checked against. */
export const STARTER_DATE = '2025-08-25T00:00:00.000Z';

const BY_PRODUCT = new Map(Object.entries({ ...SERVER_ADVISORIES, ...LIBRARY_ADVISORIES }));
const ALL = [...BY_PRODUCT.values()].flatMap((entries) => Object.entries(entries));

export const STARTER_SIZE = ALL.length;

/** Used until KEV has been fetched. */
export const STARTER_KEV: ReadonlyMap<string, FeedEntries['kev']> = new Map(
  ALL.flatMap(([id, { kev }]) => (kev ? [[id, kev]] : [])),
);

/** @param product As `vendor:product`, or a library's package name. */
export function starterAdvisoriesOf(product = ''): Advisory[] {
  return Object.entries(BY_PRODUCT.get(product) ?? {}).map(advisoryOf);
}

function advisoryOf([id, { rating, kev: _, ...entry }]: [string, StarterEntry]): Advisory {
  const [cvss, vector] = typeof rating === 'string' ? [null, null] : rating;
  const severity = typeof rating === 'string' ? rating : severityOf(cvss, vector);
  return { id, ...entry, source: STARTER_SET, severity, cvss, vector, references: [] };
}
