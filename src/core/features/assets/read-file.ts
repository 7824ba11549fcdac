import { isAddress } from '../../platform/net/address.js';
import { formatTarget, parseTarget } from '../../platform/net/target.js';
import { linesOf, parseTargetList } from '../../platform/net/target-list/index.js';
import { isUnmistakable } from '../../platform/net/target-list/line.js';
import {
  findTable,
  headerOf,
  headingOf,
  parseRows,
  type TableLayout,
  tooManyCells,
  withPorts,
} from '../../platform/net/target-list/table.js';
import { ASSET_LIMITS } from '../../shared/catalogue/assets.js';
import { type AssetFields, assetFieldsSchema } from '../../shared/contracts/asset.js';
import { BadLines } from '../../shared/readers/bad-lines.js';
import { ParapetError } from '../../shared/support/errors.js';
import { isPlaceholder } from '../../shared/support/placeholder.js';
import { listSome, plural } from '../../shared/support/text.js';
import { plainWording } from '../../shared/support/validate.js';
import { referenceOf } from './editor.js';
import { asAddress, asHost, type HostReference } from './identity.js';

/** The headings of each field, in lower case and without anything but letters and digits. */
const HEADINGS = {
  name: /^(?:asset|device|display|computer|machine|system)?name$|^(?:asset|device|label)$/,
  ip: /^(?:target|host)?(?:ip(?:v[46])?(?:addr(?:ess(?:es)?)?)?|address)$/,
  type: /^(?:asset|device)?(?:type|category|role)$/,
  os: /^(?:os|operatingsystem|platform)$/,
  tags: /^(?:tags?|labels|groups?)$/,
  owner: /^(?:asset)?(?:owner|assignee|responsible)$/,
  criticality: /^(?:asset|business)?(?:criticality|importance)$/,
  location: /^location$/,
  id: /^id$/,
} as const;

export interface AssetEntry {
  reference: HostReference;
  fields: AssetFields;
  /** The row's id, as an export has it. */
  id?: string;
  /** The asset that the row was exported from. */
  assetId?: string;
  /** The keys of all the sites that the file has on this host. */
  siblings?: ReadonlySet<string>;
}

export interface AssetFile {
  entries: AssetEntry[];
  /** Canonical, with the ranges. */
  targets: string[];
  /** The entries that have a placeholder for a host. */
  skipped: string[];
  notices: string[];
}

/** Reads a CSV as spreadsheets save it, or a plain list of targets. One bad row refuses the file, by its line. */
export function readAssetFile(bytes: Buffer, name: string): AssetFile {
  const lines = linesOf(bytes, name);
  const layout = findTable(lines);
  const isTable = layout !== undefined && headerOf(lines, layout).length > 1;
  const file: AssetFile = { entries: [], targets: [], skipped: [], notices: [] };
  if (isTable) readRows(lines, layout, name, file);
  else {
    const { targets, notices } = parseTargetList(bytes, name);
    for (const target of targets) {
      if (isPlaceholder(target.replace(/^\w+:\/\//, ''))) file.skipped.push(target);
      else add(file, { target });
    }
    file.notices = notices;
  }
  if (file.skipped.length > 0)
    file.notices.push(`Skipped, since they name no host: ${listSome(file.skipped, 5)}`);
  if (file.targets.length === 0)
    throw new ParapetError(
      `${name} holds no assets. List one host a line, or give a CSV with a host column.`,
    );

  const ranges = file.targets.filter((target) => parseTarget(target).kind === 'range');
  if (ranges.length > 0)
    file.notices.push(
      `A range is no asset, but a scan of it adds the hosts that answer: ${listSome(ranges, 5)}`,
    );
  return { ...file, targets: [...new Set(file.targets)] };
}

function readRows(lines: readonly string[], layout: TableLayout, name: string, file: AssetFile): void {
  const header = headerOf(lines, layout);
  const columns = Object.entries(HEADINGS)
    .map(([field, pattern]) => ({ field, column: header.findIndex((cell) => pattern.test(headingOf(cell))) }))
    .filter(({ column }) => column >= 0);
  const used = [...columns.map(({ column }) => column), ...layout.targetColumns, layout.portColumn];
  const ignored = header.filter((cell, column) => cell !== '' && !used.includes(column));
  if (ignored.length > 0) file.notices.push(`These columns were not read: ${listSome(ignored, 12)}`);

  const naming = columns.filter(({ field }) => field === 'name' || field === 'ip');
  const hostColumns = [...layout.targetColumns, ...naming.map(({ column }) => column)];

  const badLines = new BadLines();
  for (const { line, cells: raw } of parseRows(lines, layout)) {
    const cells = raw.map((cell, column) =>
      hostColumns.includes(column) && isPlaceholder(cell) ? '' : textOf(cell),
    );
    const isRepeatedHeader = raw.join().toLowerCase() === header.join().toLowerCase();
    if (isRepeatedHeader || isComment(cells)) continue;
    const said = layout.targetColumns.flatMap((column) => raw[column] || []);
    if (said.length > 0 && said.every(isPlaceholder)) {
      file.skipped.push(`line ${line}`);
      continue;
    }
    if (cells.every((cell) => cell === '')) continue;
    try {
      if (cells.slice(header.length).some(Boolean)) throw new ParapetError(tooManyCells(layout));
      const { id, ...given } = Object.fromEntries(
        columns.flatMap(({ field, column }) => (cells[column] ? [[field, cells[column]]] : [])),
      );
      for (const target of withPorts(targetIn(cells, layout), cells[layout.portColumn] ?? ''))
        add(file, fieldsOf({ ...given, target }), id);
    } catch (error) {
      if (!(error instanceof ParapetError) || error.kind === 'too_large') throw error;
      badLines.add(line, error.message);
      if (badLines.areMany) break;
    }
  }
  badLines.assertNone('row', (count) => `${name} has ${count}, so nothing was imported:`);
}

function add(file: AssetFile, fields: AssetFields & { target: string }, id?: string): void {
  const target = parseTarget(fields.target);
  if (file.targets.length >= ASSET_LIMITS.rowsPerFile)
    throw new ParapetError(
      `A file may hold ${plural(ASSET_LIMITS.rowsPerFile, 'asset')}. Split it.`,
      'too_large',
    );
  if (target.kind === 'range') return void file.targets.push(formatTarget(target));

  const reference = referenceOf(fields);
  const isShortName = target.kind === 'host' && !/[.:]|^localhost$/.test(target.host);
  file.entries.push({ reference, fields, id });
  file.targets.push(isShortName && reference.address ? reference.address : formatTarget(target));
}

/** Prefers a full name or a URL, then a short name with its address, then the address alone. */
function targetIn(cells: readonly string[], { targetColumns }: TableLayout): string {
  const filled = targetColumns.map((column) => cells[column] ?? '').filter(Boolean);
  const [first] = filled;
  if (first === undefined) throw new ParapetError('it has no host name, address or URL');
  const isFaulty = /[.:]/.test(first) && !/\s/.test(first) && !isUnmistakable(first);
  const isShortName = asHost(first) !== null && !isAddress(first);
  return isFaulty || isShortName ? first : (filled.find(isUnmistakable) ?? first);
}

function fieldsOf({
  tags,
  criticality,
  ip,
  ...others
}: Record<string, string | undefined>): AssetFields & { target: string } {
  const result = assetFieldsSchema.required({ target: true }).safeParse(
    {
      ...others,
      // An address column that is the row's target may hold a range, a port or a host name.
      ip: ip === others.target || others.target?.startsWith(`${ip}:`) ? asAddress(ip) : ip,
      tags: tags?.split(/[,;|]/).filter((tag) => tag.trim() !== ''),
      criticality: criticality?.toLowerCase(),
    },
    { error: plainWording },
  );
  if (result.success) return result.data;
  throw new ParapetError(
    result.error.issues.map(({ path, message }) => `${String(path[0])}: ${message}`).join('; '),
  );
}

/** Strips the apostrophe that escapes a formula. The usual spellings of "none" become empty. */
export function textOf(cell: string): string {
  return /^(?:-+|n\/a)$/i.test(cell) ? '' : cell.replace(/^'(?=[-=+@])/, '').replace(/\s*\n\s*/g, ' ');
}

function isComment([first = '', ...others]: readonly string[]): boolean {
  return first.startsWith('#') && !others.some(isUnmistakable);
}
