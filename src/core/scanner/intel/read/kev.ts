import { list, object, text } from '../../../shared/readers/loose.js';
import { isCve } from '../advisory.js';
import type { FeedEntries } from '../stored.js';
import { assertHasEntries, type ParsedFeed, timestampOf } from './parsed-feed.js';

const catalogueSchema = object({
  dateReleased: text,
  vulnerabilities: list(object({ cveID: text, dateAdded: text, knownRansomwareCampaignUse: text })),
});

export function readKev(document: unknown): ParsedFeed {
  const { dateReleased, vulnerabilities } = catalogueSchema.parse(document);
  const entries = new Map<string, FeedEntries['kev']>();
  for (const { cveID, dateAdded, knownRansomwareCampaignUse } of vulnerabilities) {
    const added = timestampOf(dateAdded)?.slice(0, 10);
    if (isCve(cveID) && added)
      entries.set(cveID, { added, ransomware: knownRansomwareCampaignUse === 'Known' });
  }
  assertHasEntries(entries);
  return {
    feed: 'kev',
    entries,
    date: timestampOf(dateReleased),
    skipped: vulnerabilities.length - entries.size,
  };
}
