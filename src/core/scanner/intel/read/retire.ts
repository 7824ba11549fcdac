import { keyOf } from '../../../platform/store/sql.js';
import { FEED_NAMES } from '../../../shared/catalogue/feeds.js';
import { isAtLeast, severitySchema } from '../../../shared/contracts/finding.js';
import { dictionary, list, object, type Parsed, text, texts } from '../../../shared/readers/loose.js';
import { groupBy } from '../../../shared/support/group.js';
import { type Advisory, isCve, type VersionRange } from '../advisory.js';
import type { FeedEntries } from '../stored.js';
import { parseVersion } from '../versions.js';
import { assertHasEntries, cweNumbers, isName, type ParsedFeed, prose, someLinks } from './parsed-feed.js';

const flawSchema = object({
  atOrAbove: text,
  below: text,
  excludes: texts,
  severity: text,
  cwe: texts,
  identifiers: object({ summary: text, CVE: texts, githubID: text, retid: text }),
  info: texts,
});
type RetireVulnerability = Parsed<typeof flawSchema>;

// Its extractors are left unread: some are code, and the rest are patterns for a backtracking engine.
const repositorySchema = dictionary(object({ npmname: text, vulnerabilities: list(flawSchema) }));

const UNMAINTAINED = 'CWE-1104';
const MAX_TITLE_LENGTH = 100;

export function readRetire(document: unknown): ParsedFeed {
  const listed = [...repositorySchema.parse(document)].flatMap(([key, { npmname, vulnerabilities }]) =>
    vulnerabilities.map((flaw) => ({ name: (npmname || key).toLowerCase(), flaw })),
  );
  const usable = listed.filter(({ name, flaw }) => isName(name) && parseVersion(flaw.below));
  const entries = new Map<string, FeedEntries['retire']>();
  for (const [name, some] of groupBy(usable, (one) => one.name)) {
    const flaws = some.map(({ flaw }) => flaw);
    const unmaintained = flaws.filter(isEndOfLife).map(rangeOf);
    entries.set(name, {
      advisories: advisoriesOf(
        name,
        flaws.filter((flaw) => !isEndOfLife(flaw)),
      ),
      unmaintained,
    });
  }
  assertHasEntries(entries);
  return { feed: 'retire', entries, date: undefined, skipped: listed.length - usable.length };
}

function isEndOfLife({ cwe, identifiers }: RetireVulnerability): boolean {
  return cwe.includes(UNMAINTAINED) && identifiers.CVE.length === 0;
}

/** A flaw is listed once for each range. */
function advisoriesOf(name: string, flaws: readonly RetireVulnerability[]): Advisory[] {
  const advisories = new Map<string, Advisory>();
  for (const flaw of flaws) {
    const { summary } = flaw.identifiers;
    const severity = severitySchema.safeParse(flaw.severity).data ?? 'medium';
    for (const id of idsOf(name, flaw)) {
      const advisory = advisories.get(id) ?? {
        id,
        source: FEED_NAMES.retire,
        title: summary !== '' && summary.length <= MAX_TITLE_LENGTH ? summary.replace(/\.$/, '') : undefined,
        description: prose(summary),
        severity,
        cvss: null,
        vector: null,
        cwe: cweNumbers(flaw.cwe),
        references: someLinks(flaw.info),
        ranges: [],
      };
      if (isAtLeast(severity, advisory.severity)) advisory.severity = severity;
      advisory.ranges.push(rangeOf(flaw));
      advisories.set(id, advisory);
    }
  }
  return [...advisories.values()];
}

function idsOf(
  name: string,
  { identifiers: { CVE, githubID, retid, summary } }: RetireVulnerability,
): string[] {
  const cves = CVE.filter(isCve);
  if (cves.length > 0) return cves;
  return [
    isName(githubID) ? githubID : `retire:${name}:${isName(retid) ? retid : keyOf(summary).slice(0, 8)}`,
  ];
}

function rangeOf({ atOrAbove, below, excludes }: RetireVulnerability): VersionRange {
  return { from: atOrAbove || undefined, below, except: excludes.length > 0 ? excludes : undefined };
}
