import { anything, list, object, type Parsed, text, texts } from '../../../shared/readers/loose.js';
import { groupBy } from '../../../shared/support/group.js';
import { holds, type VersionRange, WINDOWS } from '../advisory.js';
import { isAtOrAbove } from '../versions.js';
import { isUnstated, type ProductNames } from './product-names.js';
import { below, branchOf, isVersion, nextOf, startAt, through, writtenRanges } from './written-ranges.js';

/** Far more than any product has branches. It bounds the work of comparing each with the others. */
const MAX_RANGES = 200;

const versionSchema = object({
  version: text,
  status: text,
  versionType: text,
  lessThan: text,
  lessThanOrEqual: text,
  changes: list(object({ at: text, status: text })),
});
type VersionEntry = Parsed<typeof versionSchema>;

const namingSchema = object({ vendor: text, product: text, packageName: text, cpes: texts });
const statusSchema = object({ defaultStatus: text, platforms: texts, versions: list(versionSchema) });

export const affectedSchema = object({
  source: text,
  // Most records are of other products, so their versions are not parsed.
  affectedData: list(anything),
});

/**
 * The ranges that a CVE's assigner gives in the CVE Record Format, by `vendor:product`. A product that is named without
 * any version that can be read has an empty list.
 * @param assigner Its word counts before that of others who added to the record.
 */
export function vendorRangesIn(
  affected: readonly Parsed<typeof affectedSchema>[],
  assigner: string,
  names: ProductNames,
): Map<string, VersionRange[]> {
  const found = new Map<string, VersionRange[]>();
  const own = affected.filter(({ source }) => source === assigner);
  // Others tend to file a plug-in's flaw under the product that it plugs into.
  const isNamed = own.some(({ affectedData }) =>
    affectedData.some((entry) => !isUnstated(namingSchema.parse(entry).product)),
  );
  for (const { source, affectedData } of new Set([...own, ...affected])) {
    for (const [cpe, entries] of groupBy(affectedData, (entry) => productOf(entry, names) ?? '')) {
      if (cpe === '' || found.get(cpe)?.length) continue;
      if (isNamed && source !== assigner && !found.has(cpe)) continue;
      const statuses = entries.map((entry) => statusSchema.parse(entry)).filter(isAtAllAffected);
      const isOwn = (name: string): boolean => names.byName('', name) === cpe;
      const ranges = statuses.flatMap((status) => rangesOf(status, isOwn)).slice(0, MAX_RANGES);
      if (statuses.length > 0) found.set(cpe, withinBranches(ranges));
    }
  }
  return found;
}

function productOf(entry: unknown, names: ProductNames): string | undefined {
  const { vendor, product, packageName, cpes } = namingSchema.parse(entry);
  // Under a product, a package may be a distribution's build, whose versions are not the project's.
  const named = names.byName(vendor, isUnstated(product) ? packageName : product);
  const listed = new Set(cpes.map((cpe) => /^cpe:(?:2\.3:|\/)a:([^:]+:[^:]+)/.exec(cpe)?.[1] ?? ''));
  // Of several, some are only what the product runs on.
  return named ?? (listed.size === 1 ? names.byCpe([...listed].join()) : undefined);
}

function isAtAllAffected({ defaultStatus, versions }: Parsed<typeof statusSchema>): boolean {
  const statuses = versions.flatMap((entry) => [entry, ...entry.changes]).map(({ status }) => status);
  return [defaultStatus, ...statuses].includes('affected');
}

function rangesOf(
  { defaultStatus, platforms, versions }: Parsed<typeof statusSchema>,
  isOwn: (name: string) => boolean,
): VersionRange[] {
  const spans = versions
    .filter(({ versionType }) => versionType !== 'git')
    .slice(0, MAX_RANGES)
    .flatMap((entry) => spansOf(entry, isOwn))
    .slice(0, MAX_RANGES);
  const [stated, sound] = ['affected', 'unaffected'].map((wanted) =>
    spans.flatMap(({ status, range }) => (status === wanted ? [range] : [])),
  ) as [VersionRange[], VersionRange[]];

  // Assigners who list the affected versions often set that default too, and do not mean every other version.
  const isByDefault = defaultStatus === 'affected' && !versions.some(({ status }) => status === 'affected');
  const ranges = isByDefault
    ? without({}, sound).filter((range) => endOf(range) !== undefined)
    : stated.flatMap((range) => {
        const rest = without(range, sound);
        return rest.length > 0 ? rest : [range];
      });
  const isOnlyWindows = platforms.length > 0 && platforms.every((platform) => /^windows\b/i.test(platform));
  return ranges
    .filter((range) => (startOf(range) ?? endOf(range)) !== undefined)
    .map((range) => (isOnlyWindows ? { ...range, systems: [WINDOWS] } : range));
}

interface Span {
  status: string;
  range: VersionRange;
}

function spansOf(entry: VersionEntry, isOwn: (name: string) => boolean): Span[] {
  const { status, lessThan, lessThanOrEqual, changes } = entry;
  // As in "exim 4.95" and "jupyterlab: < 3.6.8". The name of another package stays, and leaves the text unread.
  const [label = '', name = ''] = /^([a-z][a-z .!-]{0,40}?)[: ]+(?=[<>=]|v?\d)/i.exec(entry.version) ?? [];
  const version = isOwn(name) ? entry.version.slice(label.length) : entry.version;
  const end = lessThan || lessThanOrEqual;
  if (end === '') return writtenRanges(version).map((range) => ({ status, range }));

  const isOpen = end.endsWith('*') && !isVersion(end);
  if (!isOpen && !isVersion(end)) return [];
  const hasStart = isVersion(version) && !/^0[.0]*$/.test(version) && version !== lessThan;
  const range = { ...(hasStart && startAt(version)), ...(!isOpen && (lessThan ? below : through)(end)) };
  return splitAtChanges({ status, range }, changes.slice(0, MAX_RANGES));
}

function splitAtChanges(whole: Span, changes: VersionEntry['changes']): Span[] {
  const steps = changes
    .filter(({ at }) => isVersion(at))
    .sort((a, b) => Number(isAtOrAbove(a.at, b.at)) - Number(isAtOrAbove(b.at, a.at)));
  const spans: Span[] = [];
  let { status, range } = whole;
  for (const step of steps) {
    // A second fix without a relapse before it is that of a later branch, which had the flaw until then.
    const isOwnFix = step.status === 'unaffected' && status === 'unaffected' && whole.status === 'affected';
    const branch = branchOf(step.at);
    if (isOwnFix && !isAtOrAbove(range.from ?? '0', branch)) {
      [status, range] = ['affected', { ...range, ...startAt(branch) }];
    }
    spans.push({ status, range: overlapOf(range, below(step.at)) });
    [status, range] = [step.status, overlapOf(range, startAt(step.at))];
  }
  return [...spans, { status, range }].filter((span) => !isEmpty(span.range));
}

/** "Up to 8.0.35" beside "up to 8.2.0" speaks of two branches, so the second does not hold for 8.0.36. */
function withinBranches(ranges: readonly VersionRange[]): VersionRange[] {
  const branches = ranges.flatMap((range) => endOf(range) ?? []).map((end) => nextOf(branchOf(end)));
  return ranges.map((range) => {
    if (startOf(range) !== undefined) return range;
    const later = branches.map((from) => ({ ...range, from })).filter((one) => !isEmpty(one));
    return later.reduce(overlapOf, range);
  });
}

function without(range: VersionRange, others: readonly VersionRange[]): VersionRange[] {
  return others.reduce(
    (left, other) => {
      const outside: VersionRange[] = [
        { below: other.from, through: other.above },
        { from: other.below, above: other.through },
      ].filter((side) => (startOf(side) ?? endOf(side)) !== undefined);
      return left
        .flatMap((one) => outside.map((side) => overlapOf(one, side)))
        .filter((one) => !isEmpty(one));
    },
    [range],
  );
}

function overlapOf(a: VersionRange, b: VersionRange): VersionRange {
  const [startA, startB, endA, endB] = [startOf(a), startOf(b), endOf(a), endOf(b)];
  const startsLater = startB !== undefined && (!startA || isBefore(startA, startB, b.above !== undefined));
  const endsSooner = endB !== undefined && (!endA || isBefore(endB, endA, b.below !== undefined));
  const [{ from, above }, { through, below }] = [startsLater ? b : a, endsSooner ? b : a];
  return { ...a, from, above, through, below };
}

function isEmpty(range: VersionRange): boolean {
  const [start, end] = [startOf(range), endOf(range)];
  if (start === undefined || end === undefined) return false;
  // A release stands for its pre-releases too, so "from 4.4, before 4.4.0-rc7" holds some.
  if (range.from !== undefined && holds({ from: start }, end) && !isAtOrAbove(end, start)) return false;
  return !isBefore(start, end, range.from !== undefined && range.through !== undefined);
}

function isBefore(a: string, b: string, orEqual: boolean): boolean {
  return orEqual ? isAtOrAbove(b, a) : !isAtOrAbove(a, b);
}

function startOf({ from, above }: VersionRange): string | undefined {
  return from ?? above;
}

function endOf({ through, below }: VersionRange): string | undefined {
  return through ?? below;
}
