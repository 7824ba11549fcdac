import wrapAnsi from 'wrap-ansi';
import { SEVERITIES } from '../../../shared/contracts/finding.js';
import { capitalised, type Fact } from './common/statements.js';
import type { Block, BlockOf, ReportDocument } from './document/blocks.js';
import { tableAsLines } from './text.js';

const WIDTH = 100;
const INDENT = '  ';

/** Prose is wrapped. URLs and commands are not, so that they can be copied. */
export function* documentAsText(document: ReportDocument): Generator<string> {
  yield underlined(`${document.title}: ${document.subject}`, '=');
  yield* blockAsText(document.facts, '');
  for (const { title, blocks } of document.sections) {
    yield `\n\n${underlined(title, '=')}`;
    for (const block of blocks) yield* blockAsText(block, '');
  }
  yield `\n\nMade with ${document.credit}.\n`;
}

function* blockAsText(block: Block, indent: string): Generator<string> {
  if (block.type === 'entry') {
    yield `\n\n${underlined(`${block.id} [${block.severity.toUpperCase()}] ${block.title}`, '-')}`;
    for (const inner of block.blocks()) yield* blockAsText(inner, INDENT);
    return;
  }
  yield `\n${linesOf(block)
    .map((line) => `${(indent + line).trimEnd()}\n`)
    .join('')}`;
}

function linesOf(block: Exclude<Block, { type: 'entry' }>): string[] {
  switch (block.type) {
    case 'heading':
      return [block.text, '~'.repeat(block.text.length)];
    case 'label':
      return [`${block.text}:`];
    case 'paragraph':
      return wrapped(block.tone === 'warning' ? `WARNING: ${block.text}` : block.text);
    case 'list':
      return block.items.flatMap(({ text }) => hanging('- ', text));
    case 'facts':
      return aligned(block.facts.map(({ label, value }) => [label, value]));
    case 'table':
      return tableOf(block);
    case 'code':
      return quoted(INDENT, block.text);
    case 'exchange':
      return [...quoted(`${INDENT}> `, block.request), ...quoted(`${INDENT}< `, block.response)];
    case 'image':
      return [block.caption];
    case 'tiles':
      return aligned(block.tiles.map(({ label, value, note }) => [label, `${value} (${note})`]));
    case 'charts':
      return aligned(SEVERITIES.map((severity) => [capitalised(severity), String(block.counts[severity])]));
  }
}

function tableOf({ columns, rows }: BlockOf<'table'>): string[] {
  return tableAsLines({
    columns: columns.map(({ name }) => name),
    rows: rows.map(({ cells }) =>
      cells.map((cell, index) => (columns[index]?.kind === 'severity' ? cell.toUpperCase() : cell)),
    ),
  });
}

function underlined(title: string, mark: string): string {
  return `${title}\n${mark.repeat(Math.min(title.length, WIDTH))}\n`;
}

function wrapped(text: string, width = WIDTH): string[] {
  const lines = text.split('\n');
  return lines.flatMap((line) =>
    line.length > width ? wrapAnsi(line, width).split('\n').filter(Boolean) : line,
  );
}

function hanging(opening: string, text: string): string[] {
  const lines = wrapped(text, WIDTH - opening.length);
  return lines.map((line, index) => (index === 0 ? opening : ' '.repeat(opening.length)) + line);
}

function aligned(facts: Fact[]): string[] {
  const width = Math.max(...facts.map(([label]) => label.length)) + 2;
  return facts.flatMap(([label, value]) => hanging(`${label}:`.padEnd(width), value));
}

function quoted(prefix: string, text: string): string[] {
  return text === '' ? [] : text.split('\n').map((line) => prefix + line);
}
