import { formatTarget, parseTarget } from '../../platform/net/target.js';
import { COMMON_PORTS } from '../../scanner/protocols/common-ports.js';
import { groupBy } from '../../shared/support/group.js';
import { withoutUndefined } from '../../shared/support/objects.js';
import { keyOfName } from './identity.js';
import type { AssetEntry } from './read-file.js';
import { assertFewSites } from './shared-hosts.js';
import { siteOfTarget } from './site.js';

const COMMON = new Set(COMMON_PORTS);

/** One entry for each asset that the rows of a file mean. Rows are joined only where a scan of the result covers all. */
export function onePerAsset(entries: readonly AssetEntry[]): AssetEntry[] {
  return [...groupBy(entries, ({ reference }) => reference.host)].flatMap(([host, rows]) => {
    if (rows.length === 1) return rows;
    const exported = rows.filter(({ assetId }) => assetId);
    const others = rows.filter(({ assetId }) => !assetId);
    const widened = [...groupBy(others, describedAs).values()].flatMap(widen);
    const bySite = groupBy(widened, keyOfSite);
    assertFewSites(host, bySite.size);
    const siblings = new Set([...bySite.keys(), ...exported.map(keyOfSite)]);
    return [...exported, ...[...bySite.values()].map((alike) => ({ ...alike.reduce(join), siblings }))];
  });
}

function keyOfSite({ fields }: AssetEntry): string {
  return siteOfTarget(fields.target)?.key ?? '';
}

function describedAs({ fields: { name, owner } }: AssetEntry): string {
  return JSON.stringify([name && keyOfName(name), owner]);
}

/** Merges rows with the same name and owner: pages of one origin become that site, and common ports become the host. */
function widen(rows: readonly AssetEntry[]): AssetEntry[] {
  const widerOf = ({ reference, fields }: AssetEntry): string => {
    const target = parseTarget(fields.target ?? reference.host);
    if (target.kind === 'url') return formatTarget({ ...target, path: '/' });
    return target.kind === 'service' && COMMON.has(target.port) ? reference.host : formatTarget(target);
  };
  return [...groupBy(rows, widerOf)].flatMap(([target, alike]) =>
    alike.some(({ fields }) => fields.target !== alike[0]?.fields.target)
      ? alike.map((row) => ({ ...row, fields: { ...row.fields, target } }))
      : alike,
  );
}

/** A later row adds to an earlier one. */
function join(all: AssetEntry, { reference, fields }: AssetEntry): AssetEntry {
  return {
    reference: { host: reference.host, address: reference.address ?? all.reference.address },
    fields: {
      ...all.fields,
      ...withoutUndefined(fields),
      tags: [...(all.fields.tags ?? []), ...(fields.tags ?? [])],
    },
  };
}
