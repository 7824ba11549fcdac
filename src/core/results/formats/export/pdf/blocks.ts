import { severitySchema } from '../../../../shared/contracts/finding.js';
import {
  type Block,
  type BlockOf,
  factRows,
  type NumberedItem,
  type Row,
  type ShownFact,
} from '../document/blocks.js';
import { COLOURS, SEVERITY_COLOURS } from '../document/charts.js';
import { notShown } from '../document/pictures.js';
import { chartsOf, tilesOf } from './charts.js';
import { BODY_WIDTH, type Strip, space } from './pages.js';
import { pictureOf } from './pictures.js';
import { BADGE_WIDTH, type Cell, drawBadge, drawRule, drawText, fullWidth, rowOf, STYLES } from './rows.js';
import type { Typesetter } from './typesetter.js';

const GAP = 6;
const LABEL_WIDTH = 72;
const CELL_INSET = 4;
const PICTURE_ROOM = { width: BODY_WIDTH, height: 420 };
const LINK = { ...STYLES.small, colour: COLOURS.link };

export function* stripsOf(type: Typesetter, block: Block, isInner = false): Generator<Strip> {
  if (block.type === 'entry') {
    yield* entryHeadOf(type, block, isInner);
    const continued = continuationOf(type, block);
    let isOpening = true;
    for (const inner of block.blocks()) {
      // A title and its description do not end a page by themselves.
      isOpening &&= inner.type === 'paragraph';
      for (const strip of stripsOf(type, inner, true)) {
        const header = inner.type === 'entry' ? strip.header : [continued, ...(strip.header ?? [])];
        yield { ...strip, header, keepsWithNext: isOpening || strip.keepsWithNext };
      }
    }
  } else {
    yield* contentOf(type, block);
    yield space(block.type === 'label' ? 2 : GAP);
  }
}

function contentOf(type: Typesetter, block: Exclude<Block, NumberedItem>): Iterable<Strip> {
  const held = { keepsWithNext: true };
  switch (block.type) {
    case 'heading':
      return [space(8), ...rowOf(type, [fullWidth(block.text, STYLES.heading)], held)];
    case 'label':
      return [space(2), ...rowOf(type, [fullWidth(block.text.toUpperCase(), STYLES.label)], held)];
    case 'paragraph':
      return paragraphOf(type, block);
    case 'list':
      return listOf(type, block);
    case 'facts':
      return factsOf(type, block.facts);
    case 'table':
      return tableOf(type, block);
    case 'code':
      return rowOf(type, [{ ...fullWidth(block.text, STYLES.code), fill: COLOURS.panel }], { padding: 5 });
    case 'exchange':
      return exchangeOf(type, block);
    case 'image':
      return imageOf(type, block);
    case 'tiles':
      return [space(2), tilesOf(type, block.tiles), space(GAP)];
    case 'charts':
      return [space(GAP), chartsOf(type, block)];
  }
}

function entryHeadOf(
  type: Typesetter,
  { id, title, severity, isMuted }: NumberedItem,
  isInner: boolean,
): Strip[] {
  const style = isInner ? STYLES.heading : STYLES.entry;
  const numberStyle = { ...style, colour: COLOURS.muted };
  const indent = type.widthOf(id, numberStyle) + 9;
  const thickness = isInner ? 0.5 : 1.5;
  const colour = isMuted || isInner ? COLOURS.rule : SEVERITY_COLOURS[severity].fill;
  const cells = [
    { text: id, style: numberStyle, x: 0, width: indent },
    { text: title, style, x: indent, width: BODY_WIDTH - indent - BADGE_WIDTH - 10 },
  ];
  const decorate = (baseline: number): void =>
    drawBadge(type, severity, BODY_WIDTH - BADGE_WIDTH, baseline - 1, isMuted);
  return [
    space(isInner ? 8 : 14),
    {
      height: 7,
      anchor: id,
      keepsWithNext: true,
      paint: (top) => drawRule(type, top + 1.5, colour, thickness),
    },
    ...rowOf(type, cells, { keepsWithNext: true, decorate }),
    space(4),
  ];
}

/** Says whose evidence a page opens with. */
function continuationOf(type: Typesetter, { id, title }: NumberedItem): Strip {
  const cell = fullWidth(`Finding ${id}, continued: ${title}`, STYLES.label);
  return { height: 20, paint: (top) => drawText(type, cell, top + 9) };
}

function paragraphOf(type: Typesetter, { text, tone }: BlockOf<'paragraph'>): Strip[] {
  if (tone === 'warning') {
    const style = { ...STYLES.body, colour: COLOURS.warningInk };
    return rowOf(type, [{ ...fullWidth(text, style), fill: COLOURS.warning }], { padding: 8 });
  }
  return rowOf(type, [{ ...fullWidth(text, tone === 'note' ? STYLES.note : STYLES.body), align: 'start' }]);
}

function listOf(type: Typesetter, { items }: BlockOf<'list'>): Strip[] {
  const indent = 14;
  return items.flatMap(({ text, link }, index) =>
    rowOf(
      type,
      [
        {
          text: '•',
          style: STYLES.body,
          x: 0,
          width: indent - 5,
          align: 'right',
        },
        { text, link, style: link ? LINK : STYLES.body, x: indent, width: BODY_WIDTH - indent },
      ],
      // A step stays with the code that it announces.
      { keepsWithNext: index < items.length - 1 || !link },
    ),
  );
}

export function factsOf(type: Typesetter, facts: ShownFact[]): Strip[] {
  const rows = factRows(facts);
  return rows.flatMap((row, rowIndex) => {
    const width = BODY_WIDTH / row.length;
    const cells = row.flatMap(({ label, value, isCode }, index): Cell[] => [
      { text: label, style: STYLES.note, x: index * width, width: LABEL_WIDTH },
      {
        text: value,
        style: isCode ? STYLES.code : STYLES.small,
        x: index * width + LABEL_WIDTH,
        width: width - LABEL_WIDTH,
      },
    ]);
    return rowOf(type, cells, { padding: 0.8, keepsWithNext: rowIndex < rows.length - 1 });
  });
}

function* tableOf(type: Typesetter, { columns, rows }: BlockOf<'table'>): Generator<Strip> {
  let end = 0;
  const placed = columns.map((column) => {
    const x = end;
    end += (column.width / 100) * BODY_WIDTH;
    return { ...column, x, width: end - x };
  });
  const names = placed.map(({ name, x, width }) => ({
    text: name,
    style: STYLES.label,
    x,
    width,
    fill: COLOURS.panel,
  }));
  const header = rowOf(type, names, { padding: CELL_INSET, keepsWithNext: true });
  const badgeIndex = columns.findIndex(({ kind }) => kind === 'severity');

  const stripsOfRow = ({ cells, target, isMuted }: Row): Strip[] => {
    const shown = placed.map(({ kind, x, width }, index): Cell => {
      const link = kind === 'link' && target ? `#${target}` : undefined;
      const style = kind === 'code' ? STYLES.code : link ? LINK : STYLES.small;
      const text = kind === 'severity' ? '' : (cells[index] ?? '');
      return { text, style, link, x: x + CELL_INSET, width: width - 2 * CELL_INSET };
    });
    const decorate = (baseline: number): void => {
      const badge = shown[badgeIndex];
      if (badge) drawBadge(type, severitySchema.parse(cells[badgeIndex]), badge.x, baseline, isMuted);
    };
    return rowOf(type, shown, { padding: CELL_INSET, rule: COLOURS.rule, decorate });
  };

  yield* header;
  for (const row of rows) for (const strip of stripsOfRow(row)) yield { ...strip, header };
}

/** One above the other, so that text copied from the page keeps its order. */
function exchangeOf(type: Typesetter, { title, request, response }: BlockOf<'exchange'>): Strip[] {
  const panel = (text: string, keepsWithNext: boolean): Strip[] =>
    text === ''
      ? []
      : rowOf(type, [{ ...fullWidth(text, STYLES.code), fill: COLOURS.panel }], {
          padding: 5,
          keepsWithNext,
        });
  return [
    ...rowOf(type, [fullWidth(title, STYLES.note)], { padding: 1, keepsWithNext: true }),
    ...panel(request, response !== ''),
    space(1.5),
    ...panel(response, false),
  ];
}

function imageOf(type: Typesetter, { image, caption }: BlockOf<'image'>): Strip[] {
  const picture = pictureOf(type.pdf, image, PICTURE_ROOM);
  const text = picture ? caption : notShown(caption);
  const shown = picture ? [{ ...picture, keepsWithNext: true }, space(3)] : [];
  return [...shown, ...rowOf(type, [fullWidth(text, STYLES.note)])];
}
