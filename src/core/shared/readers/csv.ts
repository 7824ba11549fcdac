import { pipeline, Readable } from 'node:stream';
import { CsvError, parse } from 'csv-parse';
import { LIMITS } from '../catalogue/limits.js';
import { BadFile, cutShort, recordTooLarge } from './problems.js';
import type { Text } from './text.js';

const DELIMITERS = [',', ';', '\t', '|'];
const LINES_TO_SEARCH = 50;
const MAX_COLUMNS = 20_000;
const LINE_BREAK = /\r\n|\r|\n/;

export interface CsvLayout {
  delimiter: string;
  /** Titles and the like, above the header. */
  linesAbove: number;
  /** In lower case, without spaces and punctuation. */
  headings: string[];
}

export interface CsvRow {
  /** As a spreadsheet numbers it. */
  number: number;
  /** Why its cells cannot be matched with the headings. */
  problem: string | undefined;
  /** The first of these columns that is filled. */
  cell(...headings: string[]): string;
}

/** The columns that a format cannot do without, each by the names that it goes by. */
export type Columns = readonly (readonly [string, ...string[]])[];

export function missingColumns(columns: Columns, { headings }: CsvLayout): string[] {
  return columns
    .filter((names) => !names.some((name) => headings.includes(headingOf(name))))
    .map(([name]) => name);
}

/** Each way to take one of a file's first lines as its header. */
export function* layoutsOf(head: string): Generator<CsvLayout> {
  for (const [linesAbove, line] of head.split(LINE_BREAK, LINES_TO_SEARCH).entries()) {
    for (const delimiter of DELIMITERS) {
      yield { delimiter, linesAbove, headings: line.split(delimiter, MAX_COLUMNS).map(headingOf) };
    }
  }
}

/** The rows below the header, without blank ones and repeats of the header. */
export async function* csvRows(text: Text, layout: CsvLayout): AsyncGenerator<CsvRow> {
  const { headings } = layout;
  const columns = new Map(headings.map((heading, column) => [heading, column] as const).reverse());
  const width = headings.findLastIndex(Boolean) + 1;
  const body = new CsvBody(text, layout.linesAbove);
  let number = layout.linesAbove;
  let shortRows = 0;
  let isLastShort = false;

  try {
    for await (const cells of cellsOf(body, layout.delimiter)) {
      number++;
      isLastShort = false;
      if (isBlank(cells) || cells.every((cell, column) => headingOf(cell) === headings[column])) continue;
      isLastShort = cells.length < width;
      if (isLastShort) shortRows++;
      yield {
        number,
        problem: isBlank(cells.slice(headings.length)) ? undefined : 'it has more cells than the header',
        cell(...names) {
          for (const name of names) {
            const column = columns.get(name);
            const value = column === undefined ? undefined : cells[column]?.trim();
            if (value) return value;
          }
          return '';
        },
      };
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    if (error.code === 'CSV_MAX_RECORD_SIZE') throw recordTooLarge();
    if (error.code === 'CSV_QUOTE_NOT_CLOSED') throw cutShort('inside a quoted cell');
    throw new BadFile(`its CSV is broken at line ${Number(error.lines) + layout.linesAbove}`);
  }
  // Some programs leave out every row's empty last cells, so there a short row is no sign of truncation.
  if (isLastShort && shortRows === 1 && !body.endsWithLineBreak) throw cutShort(`inside row ${number}`);
}

function cellsOf(body: CsvBody, delimiter: string): AsyncIterable<string[]> {
  const parser = parse({
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: delimiter !== '\t',
    max_record_size: LIMITS.importRecordBytes,
  });
  // An error of either stream surfaces in the reading of the parser.
  return pipeline(Readable.from(body, { highWaterMark: 1 }), parser, () => {});
}

/** The text from the header on. Titles are cut off unparsed, since they may hold stray quotes. */
class CsvBody implements AsyncIterable<string> {
  endsWithLineBreak = false;

  constructor(
    private readonly text: Text,
    private readonly linesAbove: number,
  ) {}

  async *[Symbol.asyncIterator](): AsyncGenerator<string> {
    const titles = new RegExp(`^(?:[^\\r\\n]*(?:\\r\\n|\\r(?=[^\\n])|\\n)){${this.linesAbove}}`);
    let top: string | undefined = '';
    let sinceLineBreak = 0;
    for await (let piece of this.text) {
      if (top !== undefined) {
        top += piece;
        if (!titles.test(top)) continue;
        piece = top.replace(titles, '');
        top = undefined;
      }
      if (piece === '') continue;
      // The parser's own bound counts only what the cells hold, not how many they are.
      sinceLineBreak = LINE_BREAK.test(piece) ? 0 : sinceLineBreak + piece.length;
      if (sinceLineBreak > LIMITS.importRecordBytes) throw recordTooLarge();
      this.endsWithLineBreak = LINE_BREAK.test(piece.slice(-1));
      yield piece;
    }
  }
}

function headingOf(cell: string): string {
  return cell.toLowerCase().replace(/[^a-z\d]/g, '');
}

function isBlank(cells: readonly string[]): boolean {
  // DOS ended its files with Ctrl-Z.
  return cells.every((cell) => ['', '\x1a'].includes(cell.trim()));
}
