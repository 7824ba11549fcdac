import { SEVERITIES } from '../../../shared/contracts/finding.js';
import { escapeMarkdown, markdownCode, markdownCodeBlock, markdownProse } from './common/escape.js';
import { capitalised } from './common/statements.js';
import type { Block, Column, ReportDocument } from './document/blocks.js';

/** CommonMark with tables, and no HTML. */
export function* documentAsMarkdown(document: ReportDocument): Generator<string> {
  yield `# ${escapeMarkdown(document.title)}: ${escapeMarkdown(document.subject)}\n`;
  yield* blocksAsMarkdown([document.facts], 2);
  for (const { title, blocks } of document.sections) {
    yield `\n## ${title}\n`;
    yield* blocksAsMarkdown(blocks, 3);
  }
  yield `\n---\n\nMade with ${document.credit}.\n`;
}

function* blocksAsMarkdown(blocks: Iterable<Block>, level: number): Generator<string> {
  for (const block of blocks) {
    yield `\n${markdownOf(block, level)}\n`;
    if (block.type === 'entry') yield* blocksAsMarkdown(block.blocks(), level + 1);
  }
}

function markdownOf(block: Block, level: number): string {
  const hashes = '#'.repeat(level);
  switch (block.type) {
    case 'entry':
      return `${hashes} ${block.id}. ${escapeMarkdown(block.title)} (${capitalised(block.severity)})`;
    case 'heading':
      return `${hashes} ${escapeMarkdown(block.text)}`;
    case 'label':
      return `**${escapeMarkdown(block.text)}**`;
    case 'paragraph':
      return block.tone === 'warning'
        ? markdownProse(block.text).replace(/^/gm, '> ')
        : markdownProse(block.text);
    case 'list':
      return block.items
        .map(({ text, link }) => `- ${link && !/[<>]/.test(link) ? `<${link}>` : escapeMarkdown(text)}`)
        .join('\n');
    case 'facts':
      return block.facts
        .map(
          ({ label, value, isCode }) =>
            `- **${label}:** ${isCode ? markdownCode(value) : escapeMarkdown(value)}`,
        )
        .join('\n');
    case 'table':
      return tableOf(
        block.columns.map(({ name }) => name),
        block.rows.map(({ cells }) => cells.map((cell, index) => cellOf(cell, block.columns[index]?.kind))),
      );
    case 'code':
      return markdownCodeBlock(block.text);
    case 'exchange':
      return [
        `${block.title}:`,
        ...[block.request, block.response].filter(Boolean).map(markdownCodeBlock),
      ].join('\n\n');
    case 'image':
      return escapeMarkdown(block.caption);
    case 'tiles':
      return tableOf(
        block.tiles.map(({ label }) => label),
        [block.tiles.map(({ value, note }) => `**${value}** (${note})`)],
      );
    case 'charts':
      return tableOf(SEVERITIES.map(capitalised), [
        SEVERITIES.map((severity) => String(block.counts[severity])),
      ]);
  }
}

function cellOf(text: string, kind: Column['kind']): string {
  if (kind === 'severity') return capitalised(text);
  // Renderers disagree about a pipe inside code inside a table.
  return kind === 'code' && /^[^|]+$/.test(text) ? markdownCode(text) : escapeMarkdown(text);
}

function tableOf(names: string[], rows: string[][]): string {
  return [names, names.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
