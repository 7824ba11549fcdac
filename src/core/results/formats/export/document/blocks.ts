// A report for people, apart from how it is drawn. Text that passes through these functions holds no control character.
import type { Evidence, Severity } from '../../../../shared/contracts/finding.js';
import { printable, truncate } from '../../../../shared/support/text.js';
import { printableLines } from '../common/escape.js';
import type { Fact } from '../common/statements.js';
import { isWebLink } from '../common/wording.js';

const MAX_TEXT_LENGTH = 10_000;
const MAX_LINE_LENGTH = 500;
/** A longer fact takes a row of its own. */
const MAX_SHORT_FACT_LENGTH = 28;

export interface Image {
  mediaType: string;
  content: Buffer;
}

export interface Column {
  name: string;
  /** Its part of the table's width, in percent. */
  width: number;
  kind?: 'code' | 'severity' | 'link';
}

export interface Row {
  cells: string[];
  /** The id of the entry that the row stands for. */
  target?: string;
  isMuted?: boolean;
}

export interface ShownFact {
  label: string;
  value: string;
  isCode: boolean;
  isWide: boolean;
}

export interface Tile {
  label: string;
  value: string;
  note: string;
  severity?: Severity;
}

export type Counts = Record<Severity, number>;

export interface Bar {
  label: string;
  counts: Counts;
}

export type Block =
  | { type: 'heading'; text: string }
  | { type: 'label'; text: string }
  | { type: 'paragraph'; text: string; tone: 'plain' | 'note' | 'warning' }
  | { type: 'list'; items: { text: string; link?: string }[] }
  | { type: 'facts'; facts: ShownFact[] }
  | { type: 'table'; columns: Column[]; rows: Row[] }
  | { type: 'code'; text: string }
  | { type: 'exchange'; title: string; isFirst: boolean; request: string; response: string }
  | { type: 'image'; image: Image; caption: string }
  | { type: 'tiles'; tiles: Tile[] }
  | { type: 'charts'; ringTitle: string; counts: Counts; barsTitle: string; bars: Bar[] }
  | NumberedItem;

export type BlockOf<Type extends Block['type']> = Extract<Block, { type: Type }>;

/** A numbered finding, or a cause with its findings inside it. Its blocks are made when they are drawn. */
export interface NumberedItem {
  type: 'entry';
  /** Such as `2.1`: shown, and linked to. */
  id: string;
  title: string;
  severity: Severity;
  /** The item is not a current risk, and is drawn without its severity's colour. */
  isMuted: boolean;
  blocks(): Iterable<Block>;
}

export interface Section {
  id: string;
  title: string;
  startsPage?: boolean;
  blocks: Block[];
}

export interface ReportDocument {
  title: string;
  subject: string;
  /** Such as "Confidential", for the head of every page. */
  classification?: string;
  logo: Image | undefined;
  facts: BlockOf<'facts'>;
  /** The product that generated the document. */
  credit: string;
  sections: Section[];
}

export function line(text: string, maxLength = MAX_LINE_LENGTH): string {
  return printable(withoutDirectionMarks(truncate(text, maxLength)).replace(/[ \t\r\n]+/g, ' '));
}

function prose(text: string): string {
  return printableLines(withoutDirectionMarks(shortened(text))).trim();
}

function verbatim(text: string): string {
  return printableLines(shortened(text)).trimEnd();
}

function shortened(text: string): string {
  return text.length > MAX_TEXT_LENGTH
    ? `${truncate(text, MAX_TEXT_LENGTH)} (cut here; the recorded text is longer)`
    : text;
}

/** Editors put these into Arabic and Hebrew names, where spelling them out would be noise. */
function withoutDirectionMarks(text: string): string {
  return text.replace(/[\u061c\u200e\u200f]/g, '');
}

export function heading(text: string): Block {
  return { type: 'heading', text: line(text) };
}

export function label(text: string): Block {
  return { type: 'label', text: line(text) };
}

/** None for empty text. */
export function paragraphs(
  text: string | null | undefined,
  tone: BlockOf<'paragraph'>['tone'] = 'plain',
): Block[] {
  return text?.trim() ? [{ type: 'paragraph', text: prose(text), tone }] : [];
}

export function list(items: readonly string[]): Block {
  const shown = items.map((item) => ({
    text: line(item, MAX_TEXT_LENGTH),
    link: isWebLink(item) ? new URL(item).href : undefined,
  }));
  return { type: 'list', items: shown };
}

/** @param codeFacts Come first, and are shown letter for letter. */
export function facts(plainFacts: Fact[], codeFacts: Fact[] = []): BlockOf<'facts'> {
  const shown = [...codeFacts, ...plainFacts].map(([name, text], index) => {
    const isCode = index < codeFacts.length;
    const value = isCode ? printable(shortened(text)) : line(text, MAX_TEXT_LENGTH);
    return { label: name, value, isCode, isWide: isCode || value.length > MAX_SHORT_FACT_LENGTH };
  });
  return { type: 'facts', facts: shown.sort((a, b) => Number(b.isWide) - Number(a.isWide)) };
}

/** Short facts stand two to a row. */
export function factRows(all: readonly ShownFact[]): ShownFact[][] {
  const rows: ShownFact[][] = [];
  for (const fact of all) {
    const last = rows.at(-1);
    if (!fact.isWide && last?.length === 1 && !last[0]?.isWide) last.push(fact);
    else rows.push([fact]);
  }
  return rows;
}

export function table(columns: Column[], rows: (Row | string[])[]): Block {
  const shown = rows.map((row) => (Array.isArray(row) ? { cells: row } : row));
  return {
    type: 'table',
    columns,
    rows: shown.map((row) => ({ ...row, cells: row.cells.map((cell) => line(cell, 1000)) })),
  };
}

export function code(text: string): Block {
  return { type: 'code', text: verbatim(text) };
}

export function exchanges(all: Evidence['exchanges'], max: number): Block[] {
  const which = (index: number): string =>
    max === 1 ? `, the first of ${all.length} that were recorded` : ` ${index + 1} of ${all.length}`;
  return all.slice(0, max).map(({ request, response }, index) => ({
    type: 'exchange',
    title: `Request and response${all.length > 1 ? which(index) : ''}`,
    isFirst: index === 0,
    request: verbatim(request),
    response: verbatim(response),
  }));
}
