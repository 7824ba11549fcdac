import { CsvError, parse } from 'csv-parse/sync';
import { ParapetError } from '../../../shared/support/errors.js';
import { bracketed } from '../host.js';
import { parseTarget } from '../target.js';
import { isUnmistakable, type ParsedLine } from './line.js';
import { splitLine } from './plain.js';

const DELIMITERS = [',', ';', '\t', '|'];
const LINES_TO_SEARCH = 30;

const URLS = /^(?:target|site|web)?(?:url|uri)s?$/;
const TARGETS = /^(?:scan)?targets?$/;
const HOSTS = /^(?:target)?(?:host(?:name)?|fqdn|dnsname|subdomain(?:name)?)s?$/;
const DOMAINS = /^(?:target)?(?:domain(?:name)?|(?:web)?site)s?$/;
const ADDRESSES =
  /^(?:target|host)?(?:ip(?:v[46])?(?:addr(?:ess(?:es)?)?)?s?|address(?:es)?|cidrs?|subnets?|(?:ip)?ranges?)$/;
const VAGUE = /^(?:endpoint|asset|server|network|scope|identifier)s?$/;

/** The columns that hold targets, by their headings, the most exact kind first. */
function targetColumnsOf(headings: readonly string[]): number[] {
  const columnsOf = (...kinds: RegExp[]): number[] =>
    kinds.flatMap((kind) => headings.flatMap((heading, column) => (kind.test(heading) ? [column] : [])));
  // Beside a host's name, "Domain" is the domain that it belongs to; beside anything, "DNS" is its resolver.
  const names = columnsOf(HOSTS).length > 0 ? HOSTS : DOMAINS;
  const columns = columnsOf(URLS, TARGETS, names, ADDRESSES, VAGUE);
  return columns.length > 0 ? columns : columnsOf(/^dns$/);
}

export interface TableLayout {
  delimiter: string;
  /** Counted from 1. */
  headerLine: number;
  /** In order of preference. */
  targetColumns: number[];
  portColumn: number;
}

/** Finds the header row of a CSV, below any title rows. */
export function findTable(lines: readonly string[]): TableLayout | undefined {
  const top = lines.slice(0, LINES_TO_SEARCH);
  let guessed: TableLayout | undefined;

  for (const [index, line] of top.entries()) {
    if (line.trimStart().startsWith('#')) continue;
    const { delimiter, cells } = splitRow(line);
    if (cells.some(isUnmistakable)) return guessed && withTargetColumn(guessed, cells);

    const headings = cells.map(headingOf);
    const targetColumns = targetColumnsOf(headings);
    const portColumn = headings.findIndex((heading) => /^(?:tcp)?ports?(?:number)?$/.test(heading));
    const layout = { delimiter, headerLine: index + 1, targetColumns, portColumn };
    const isTitleOfWiderTable = cells.filter(Boolean).length === 1 && isHeaderRow(top.slice(index + 1));
    // In a list of single words, "server" is a host name and not a heading.
    if (cells.length === 1 && top.slice(0, index).some((above) => /^[\w-]+$/.test(above.trim()))) continue;
    if (targetColumns.length > 0 && !isTitleOfWiderTable) return layout;
    if (cells.filter(Boolean).length > 1) guessed = layout;
  }
  return undefined;
}

export function headingOf(cell: string): string {
  return cell.toLowerCase().replace(/\(.*\)|[^a-z0-9]/g, '');
}

export function headerOf(lines: readonly string[], { headerLine }: TableLayout): string[] {
  return splitRow(lines[headerLine - 1] ?? '').cells;
}

function isHeaderRow(following: readonly string[]): boolean {
  const next = following
    .map((line) => splitRow(line).cells.filter(Boolean))
    .find((cells) => cells.length > 0);
  return next !== undefined && next.length > 1 && !next.some(isUnmistakable);
}

/** Headings in words that we do not know still mark a table, if just one column holds targets. */
function withTargetColumn(layout: TableLayout, firstRow: readonly string[]): TableLayout | undefined {
  const targetColumns = firstRow.flatMap((cell, column) => (isUnmistakable(cell) ? [column] : []));
  return targetColumns.length === 1 && firstRow.length > 1 ? { ...layout, targetColumns } : undefined;
}

function splitRow(line: string): { delimiter: string; cells: string[] } {
  const unquoted = line.replace(/"[^"]*"/g, '');
  const widthWith = (delimiter: string): number => unquoted.split(delimiter).length;
  const delimiter = DELIMITERS.reduce((best, next) => (widthWith(next) > widthWith(best) ? next : best));
  return { delimiter, cells: line.split(delimiter).map((cell) => cell.trim().replace(/^"|"$/g, '').trim()) };
}

export function* readTable(lines: readonly string[], layout: TableLayout): Generator<ParsedLine> {
  const header = headerOf(lines, layout);
  const isOneColumn = header.length === 1;
  for (const [index, line] of lines.slice(0, layout.headerLine - 1).entries()) {
    const title = splitLine(line).join(', ');
    if (title !== '') yield { line: index + 1, title };
  }
  if (layout.targetColumns.length > 1) {
    const names = layout.targetColumns.map((column) => `"${header[column]}"`).join(', then ');
    yield {
      line: layout.headerLine,
      notice: `each row's target is its first full name or address in ${names}`,
    };
  }

  for (const { line, cells } of parseRows(lines, layout)) {
    const isRepeatedHeader = cells.join().toLowerCase() === header.join().toLowerCase();
    if (cells.every((cell) => cell === '') || cells[0]?.startsWith('#') || isRepeatedHeader) continue;

    const candidates = isOneColumn
      ? [cells.join(',')]
      : layout.targetColumns.map((column) => cells[column] ?? '');
    const filled = candidates.filter((cell) => !/^(?:-*|n\/a)$/i.test(cell));
    // A short host name beside a full address is more often a label than something DNS knows.
    const cell = filled.find(isUnmistakable) ?? filled[0];
    if (cell === undefined) {
      yield { line, problem: `the "${header[layout.targetColumns[0] ?? 0]}" column is empty` };
      continue;
    }
    if (!isOneColumn && cell.includes('/') && cells.slice(header.length).some(Boolean)) {
      yield { line, problem: tooManyCells(layout) };
      continue;
    }
    for (const text of cell.split('\n').flatMap(splitLine)) {
      const portCell = cells[layout.portColumn] ?? '';
      if (/\d/.test(portCell) && isRange(text))
        yield { line, problem: 'a range cannot have a port here; give it with -p' };
      else for (const target of withPorts(text, portCell)) yield { line, target };
    }
  }
}

/** A row has too many cells when a URL holds the delimiter, and would be cut there. */
export function tooManyCells({ delimiter }: TableLayout): string {
  return `it has more cells than the heading. Quote a cell that holds "${delimiter}"`;
}

function isRange(text: string): boolean {
  return isUnmistakable(text) && parseTarget(text).kind === 'range';
}

export function withPorts(target: string, portCell: string): string[] {
  const hasOwnPort = /\/|^[^:]*:\d+$|\]:/.test(target);
  // A spreadsheet may have saved 443 as 443.0 or 8443 as "8,443".
  const ports = portCell
    .replace(/^(\d{1,2})[,.' \u00a0\u202f](\d{3})$/, (whole, high, low) =>
      high.length > 1 ? whole : high + low,
    )
    .replace(/[.,]0{1,2}$|\/tcp/gi, '')
    .split(/[,;\s]+/)
    .filter(Boolean);
  if (hasOwnPort || ports.length === 0) return [target];
  return ports.map((port) => `${target.startsWith('[') ? target : bracketed(target)}:${port}`);
}

export function parseRows(
  lines: readonly string[],
  layout: TableLayout,
): { line: number; cells: string[] }[] {
  const rows: { line: number; cells: string[] }[] = [];
  let line = layout.headerLine + 1;
  try {
    parse(lines.slice(layout.headerLine).join('\n'), {
      delimiter: layout.delimiter,
      record_delimiter: '\n',
      relax_column_count: true,
      relax_quotes: true,
      ltrim: layout.delimiter !== '\t',
      on_record: (cells: string[]) => {
        rows.push({ line, cells: cells.map((cell) => cell.trim()) });
        line += cells.join('').split('\n').length;
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new ParapetError(`line ${line}: a quotation mark is never closed`);
  }
  return rows;
}
