import {
  BorderStyle,
  InternalHyperlink,
  type IRunOptions,
  Paragraph,
  Table,
  TableBorders,
  TableCell,
  TableLayoutType,
  TableRow,
  WidthType,
} from 'docx';
import { formatNumber } from '../../../../shared/catalogue/units.js';
import { SEVERITIES, severitySchema } from '../../../../shared/contracts/finding.js';
import { capitalised } from '../common/statements.js';
import {
  type BlockOf,
  type Column,
  factRows,
  type Row,
  type ShownFact,
  type Tile,
} from '../document/blocks.js';
import { COLOURS, SEVERITY_COLOURS } from '../document/charts.js';
import { BODY_WIDTH, hex, type StyleName, styleId } from './styles.js';
import { anchorOf, badgeOf, runsOf, styled } from './text.js';

const RULE = { style: BorderStyle.SINGLE, size: 4, color: hex(COLOURS.rule) };
const GAP = { style: BorderStyle.SINGLE, size: 24, color: 'ffffff' };
const PANEL = { fill: hex(COLOURS.panel) };
const FACT_WIDTHS = [15, 35, 15, 35];

/** @param widths In percent. */
function gridOf(widths: number[], rows: TableRow[], borders: object, padding = 50): Table {
  return new Table({
    rows,
    layout: TableLayoutType.FIXED,
    width: { size: BODY_WIDTH, type: WidthType.DXA },
    columnWidths: widths.map((width) => Math.round((width * BODY_WIDTH) / 100)),
    borders: { ...TableBorders.NONE, ...borders },
    margins: { top: padding, bottom: padding, left: 80, right: 80 },
  });
}

export function tableOf({ columns, rows }: Pick<BlockOf<'table'>, 'columns' | 'rows'>): Table {
  const names = columns.map(
    ({ name }) => new TableCell({ shading: PANEL, children: [styled('Table Heading', name)] }),
  );
  const body = rows.map((row) => {
    const children = columns.map(
      (column, index) => new TableCell({ children: [cellOf(row, column, index)] }),
    );
    return new TableRow({ cantSplit: true, children });
  });
  return gridOf(
    columns.map(({ width }) => width),
    [new TableRow({ tableHeader: true, children: names }), ...body],
    { insideHorizontal: RULE, bottom: RULE },
  );
}

function cellOf({ cells, target, isMuted }: Row, { kind }: Column, index: number): Paragraph {
  const text = cells[index] ?? '';
  if (kind === 'severity')
    return styled('Table Text', '', { children: [badgeOf(severitySchema.parse(text), isMuted)] });
  if (kind !== 'link' || !target) return styled(kind === 'code' ? 'Table Code' : 'Table Text', text);
  const link = new InternalHyperlink({
    anchor: anchorOf(target),
    children: runsOf(text, { style: 'Hyperlink' }),
  });
  return styled('Table Text', '', { children: [link] });
}

export function factsOf(facts: ShownFact[]): Table {
  const rows = factRows(facts).map((row) => {
    const children = row.flatMap(({ label, value, isCode }) => [
      new TableCell({ children: [styled('Table Label', label)] }),
      new TableCell({
        columnSpan: row.length === 1 ? 3 : undefined,
        children: [styled(isCode ? 'Table Code' : 'Table Text', value)],
      }),
    ]);
    return new TableRow({ children });
  });
  return gridOf(FACT_WIDTHS, rows, {}, 10);
}

export function tilesOf(tiles: Tile[]): Table {
  const children = tiles.map(({ label, value, note, severity }) => {
    const { fill, ink } = severity ? SEVERITY_COLOURS[severity] : { fill: COLOURS.panel, ink: COLOURS.ink };
    const look: IRunOptions = severity ? { color: hex(ink) } : {};
    const lineOf = (name: StyleName, text: string): Paragraph =>
      new Paragraph({ style: styleId(name), children: runsOf(text, look) });
    return new TableCell({
      shading: { fill: hex(fill) },
      children: [lineOf('Table Text', label), lineOf('Table Figure', value), lineOf('Table Text', note)],
    });
  });
  return gridOf(
    tiles.map(() => 100 / tiles.length),
    [new TableRow({ cantSplit: true, children })],
    { insideVertical: GAP },
    90,
  );
}

/** The charts as a table of their figures, which an editor can change. */
export function chartsOf({ counts, barsTitle, bars }: BlockOf<'charts'>): Table {
  const rows = [...bars, { label: 'All open findings', counts }].map((bar) => ({
    cells: [bar.label, ...SEVERITIES.map((severity) => formatNumber(bar.counts[severity]))],
  }));
  const severities = SEVERITIES.map((severity) => ({ name: capitalised(severity), width: 10 }));
  return tableOf({ columns: [{ name: barsTitle, width: 50 }, ...severities], rows });
}
