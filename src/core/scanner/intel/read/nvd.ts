import { FEED_NAMES } from '../../../shared/catalogue/feeds.js';
import { bestRating } from '../../../shared/cvss.js';
import { JsonCursor } from '../../../shared/readers/json.js';
import { dictionary, list, object, type Parsed, text } from '../../../shared/readers/loose.js';
import { BadFile } from '../../../shared/readers/problems.js';
import type { Text } from '../../../shared/readers/text.js';
import { isRecord } from '../../../shared/support/objects.js';
import { type Advisory, isCve, type VersionRange } from '../advisory.js';
import type { NvdRecord } from '../nvd-store.js';
import { severityOf } from '../severity.js';
import { configurationSchema, rangesIn } from './cpe-ranges.js';
import { cweNumbers, type NvdPage, prose, someLinks, timestampOf } from './parsed-feed.js';
import { ProductNames } from './product-names.js';
import { affectedSchema, vendorRangesIn } from './vendor-ranges.js';

const headSchema = object({
  id: text,
  lastModified: text,
  vulnStatus: text,
  sourceIdentifier: text,
  affected: list(affectedSchema),
  configurations: list(configurationSchema),
});

const detailsSchema = object({
  descriptions: list(object({ lang: text, value: text })),
  metrics: dictionary(
    list(object({ type: text, cvssData: object({ baseScore: text, vectorString: text }) })),
  ),
  weaknesses: list(object({ description: list(object({ value: text })) })),
  references: list(object({ url: text })),
});

const NEWER_METRICS = ['cvssMetricV31', 'cvssMetricV30', 'cvssMetricV40'];

/** A page of the API, one of NVD's yearly files, or a mirror's, which calls its list `cve_items`. */
export async function readNvd(
  file: Text,
  wanted: ReadonlySet<string>,
): Promise<NvdPage & { skipped: number }> {
  const page: NvdPage = { feed: 'nvd', records: [], date: undefined, size: 0, total: undefined };
  const json = new JsonCursor(file);
  const names = new ProductNames(wanted);
  let hasList = false;
  for await (const key of json.keys()) {
    if (key === 'timestamp') page.date = timestampOf(text.parse(await json.value()));
    else if (key === 'totalResults') page.total = Number(await json.value());
    if (key !== 'vulnerabilities' && key !== 'cve_items') continue;
    hasList = true;
    for await (const item of json.values()) {
      const record = recordOf(isRecord(item) && 'cve' in item ? item.cve : item, wanted, names);
      if (record) page.records.push(record);
      page.size++;
    }
  }
  await json.end();
  if (!hasList || (page.size > 0 && page.records.length === 0)) throw new BadFile('it holds no list of CVEs');
  return {
    ...page,
    skipped: page.size - page.records.filter(({ advisories }) => advisories.size > 0).length,
  };
}

function recordOf(cve: unknown, wanted: ReadonlySet<string>, names: ProductNames): NvdRecord | undefined {
  const head = headSchema.parse(cve);
  const { id, lastModified, vulnStatus } = head;
  const modifiedAt = timestampOf(lastModified);
  if (!isCve(id) || modifiedAt === undefined) return undefined;
  const affected = vulnStatus === 'Rejected' ? [] : affectedBy(head, wanted, names);
  const advisories = new Map(
    affected.map(([cpe, ranges]): [string, Advisory] => [
      cpe,
      { ...detailsOf(id, detailsSchema.parse(cve)), ranges },
    ]),
  );
  return { id, modifiedAt, advisories };
}

/** NIST's analysis counts where there is one, as it corrects the assigner. Most new CVEs never get one. */
function affectedBy(
  { configurations, affected, sourceIdentifier }: Parsed<typeof headSchema>,
  wanted: ReadonlySet<string>,
  names: ProductNames,
): [cpe: string, ranges: VersionRange[]][] {
  const analysed = [...rangesIn(configurations, wanted)];
  const stated = [...vendorRangesIn(affected, sourceIdentifier, names)];
  return [...analysed, ...stated.filter(([cpe]) => !analysed.some(([one]) => names.mainCpe(one) === cpe))];
}

function detailsOf(id: string, cve: Parsed<typeof detailsSchema>): Omit<Advisory, 'ranges'> {
  // NVD's own rating comes before a vendor's, and any newer kind before CVSS 2.
  const ratings = [NEWER_METRICS, ['cvssMetricV2']].flatMap((kinds) =>
    kinds
      .flatMap((kind) => cve.metrics.get(kind) ?? [])
      .sort((a, b) => Number(b.type === 'Primary') - Number(a.type === 'Primary')),
  );
  const { score, vector } = bestRating(
    ratings.map(({ cvssData }) => ({ score: cvssData.baseScore, vector: cvssData.vectorString })),
  );
  return {
    id,
    source: FEED_NAMES.nvd,
    description: prose(cve.descriptions.find(({ lang }) => lang === 'en')?.value ?? ''),
    severity: severityOf(score, vector),
    cvss: score,
    vector,
    cwe: cweNumbers(cve.weaknesses.flatMap(({ description }) => description.map(({ value }) => value))),
    references: someLinks(cve.references.map(({ url }) => url)),
  };
}
