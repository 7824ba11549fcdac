import { list, object, type Parsed, text } from '../../../shared/readers/loose.js';
import { groupBy } from '../../../shared/support/group.js';
import { type VersionRange, WINDOWS } from '../advisory.js';
import { OPENSSH } from '../products.js';
import { parseVersion } from '../versions.js';

const matchSchema = object({
  vulnerable: text,
  criteria: text,
  versionStartIncluding: text,
  versionStartExcluding: text,
  versionEndIncluding: text,
  versionEndExcluding: text,
});
type CpeMatch = Parsed<typeof matchSchema>;

export const configurationSchema = object({
  operator: text,
  negate: text,
  nodes: list(object({ operator: text, negate: text, cpeMatch: list(matchSchema) })),
});
type Configuration = Parsed<typeof configurationSchema>;

const ANY = '*';
const NONE = '-';

/** The affected versions of each wanted product, by `vendor:product`. */
export function rangesIn(
  configurations: readonly Configuration[],
  wanted: ReadonlySet<string>,
): Map<string, VersionRange[]> {
  const found = configurations.filter(isAsserted).flatMap(({ operator, nodes: all }) => {
    const nodes = all.filter(isAsserted);
    return nodes.flatMap((node) => {
      const together = operator === 'AND' ? nodes : node.operator === 'AND' ? [node] : [];
      const conditions = conditionsIn(together.flatMap(({ cpeMatch }) => cpeMatch));
      return node.cpeMatch.filter(isVulnerable).flatMap((match) => {
        const { cpe } = fieldsOf(match);
        const range = wanted.has(cpe) && rangeOf(match);
        return range ? [{ cpe, range: { ...conditions, ...range } }] : [];
      });
    });
  });
  return new Map(
    [...groupBy(found, ({ cpe }) => cpe)].map(([cpe, some]) => {
      const ranges = some.map(({ range }) => range);
      return [cpe, cpe === OPENSSH ? withoutFixedReleases(ranges) : ranges];
    }),
  );
}

function isAsserted({ negate }: { negate: string }): boolean {
  return negate !== 'true';
}

function isVulnerable({ vulnerable }: CpeMatch): boolean {
  return vulnerable === 'true';
}

function fieldsOf({
  criteria,
}: CpeMatch): Record<'part' | 'cpe' | 'version' | 'update' | 'edition' | 'runsOn', string> {
  const [, , part = '', vendor, product, ...rest] = criteria.split(/(?<!\\):/);
  const [version = ANY, update = ANY, , , edition = ANY, runsOn = ANY] = rest.map((field) =>
    field.replaceAll('\\', ''),
  );
  return { part, cpe: `${vendor}:${product}`, version, update, edition, runsOn };
}

/** What is listed without being vulnerable is what the flaw needs. */
function conditionsIn(matches: readonly CpeMatch[]): Pick<VersionRange, 'systems' | 'beside'> {
  const needed = matches.filter((match) => !isVulnerable(match)).map(fieldsOf);
  if (needed.length === 0) return {};
  const names = [...new Set(needed.map(({ cpe }) => cpe))];
  return needed.every(({ part }) => part === 'o') ? { systems: names } : { beside: names };
}

function rangeOf(match: CpeMatch): VersionRange | undefined {
  const { version, update, edition, runsOn } = fieldsOf(match);
  const bounds = version === ANY ? boundsOf(match, update) : oneVersion(version, update);
  const given = Object.values(bounds).filter((bound) => bound !== undefined);
  // An entry without versions would hold for every release to come, which it seldom means.
  if (given.length === 0 || !given.every(parseVersion)) return undefined;
  return {
    ...bounds,
    ...(edition !== ANY && { edition }),
    ...(runsOn === 'windows' && { systems: [WINDOWS] }),
  };
}

/** An update beside a range belongs to its end: `p2` with "up to 7.2" is "up to 7.2p2". */
function boundsOf(match: CpeMatch, update: string): VersionRange {
  const end = (version: string): string | undefined =>
    version ? (withUpdate(version, update) ?? version) : undefined;
  return {
    from: match.versionStartIncluding || undefined,
    above: match.versionStartExcluding || undefined,
    through: end(match.versionEndIncluding),
    below: end(match.versionEndExcluding),
  };
}

function oneVersion(version: string, update: string): VersionRange {
  if (update === ANY) return { from: version, through: version };
  return { exactly: update === NONE ? version : withUpdate(version, update) };
}

/** Undefined for an update that no banner would show. */
function withUpdate(version: string, update: string): string | undefined {
  const joint = /^\d{8}$/.test(update) ? '.v' : /^p\d/.test(update) ? '' : '-';
  const joined = version + joint + update;
  const parsed = parseVersion(joined);
  return parsed && (parsed.update !== undefined || parsed.preRelease.length > 0) ? joined : undefined;
}

/**
 * OpenSSH's 9.8 and 9.8p1 are one release. So where a range ends before 9.8 and no `p` release of it is listed,
 * a listing of 9.8 itself is a mistake.
 */
function withoutFixedReleases(ranges: readonly VersionRange[]): VersionRange[] {
  const isFixed = (release: string): boolean =>
    ranges.some(({ below }) => below === release) &&
    !ranges.some(({ exactly }) => exactly?.startsWith(`${release}p`));
  return ranges.filter(({ exactly }) => exactly === undefined || !isFixed(exactly));
}
