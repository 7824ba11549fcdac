import { formatNumber } from '../../../../shared/catalogue/units.js';
import { SEVERITIES } from '../../../../shared/contracts/finding.js';
import { capitalised } from '../common/statements.js';
import type { Bar, BlockOf, Counts, Tile } from '../document/blocks.js';
import {
  arcOf,
  COLOURS,
  longestOf,
  RING_SIZE,
  RING_THICKNESS,
  SEVERITY_COLOURS,
  sharesOf,
  totalOf,
} from '../document/charts.js';
import { BODY_WIDTH, PAGE, type Strip } from './pages.js';
import { drawCentred, drawText, STYLES } from './rows.js';
import type { Typesetter } from './typesetter.js';

const TILE = { height: 62, gap: 8, inset: 9 };
const CAPTION_HEIGHT = 22;
const ROW_HEIGHT = 17;
const LEGEND = { x: 114, width: 82 };
const BARS = { x: 222, maxLabelWidth: 190, countWidth: 28 };
const FIGURE = { ...STYLES.small, family: 'bold' } as const;

export function tilesOf(type: Typesetter, tiles: Tile[]): Strip {
  const width = (BODY_WIDTH + TILE.gap) / tiles.length - TILE.gap;
  const paint = (top: number): void => {
    for (const [index, { label, value, note, severity }] of tiles.entries()) {
      const { fill, ink } = severity ? SEVERITY_COLOURS[severity] : { fill: COLOURS.panel, ink: COLOURS.ink };
      const x = index * (width + TILE.gap);
      const cell = {
        x: x + TILE.inset,
        width: width - 2 * TILE.inset,
        style: { ...STYLES.small, colour: ink },
      };
      type.pdf.roundedRect(PAGE.left + x, top, width, TILE.height, 4).fill(fill);
      drawText(type, { ...cell, text: label }, top + 16);
      drawText(type, { ...cell, text: value, style: { ...STYLES.section, colour: ink } }, top + 37);
      drawText(type, { ...cell, text: note }, top + 52);
    }
  };
  return { height: TILE.height, paint };
}

export function chartsOf(type: Typesetter, { ringTitle, counts, barsTitle, bars }: BlockOf<'charts'>): Strip {
  const paint = (top: number): void => {
    drawText(type, { text: ringTitle, style: STYLES.label, x: 0, width: BARS.x }, top + 9);
    drawText(type, { text: barsTitle, style: STYLES.label, x: BARS.x, width: BODY_WIDTH - BARS.x }, top + 9);
    drawRing(type, counts, top + CAPTION_HEIGHT);
    drawLegend(type, counts, top + CAPTION_HEIGHT);
    drawBars(type, bars, top + CAPTION_HEIGHT);
  };
  return { height: CAPTION_HEIGHT + Math.max(RING_SIZE, bars.length * ROW_HEIGHT), paint };
}

function drawRing(type: Typesetter, counts: Counts, top: number): void {
  const { pdf } = type;
  pdf.save().translate(PAGE.left, top).lineWidth(RING_THICKNESS);
  for (const share of sharesOf(counts, totalOf(counts))) {
    pdf.path(arcOf(share)).stroke(SEVERITY_COLOURS[share.severity].fill);
  }
  pdf.restore();
  const total = formatNumber(totalOf(counts));
  drawCentred(type, total, { ...FIGURE, size: 15 }, RING_SIZE / 2, top + RING_SIZE / 2 + 5);
}

function drawLegend(type: Typesetter, counts: Counts, top: number): void {
  for (const [index, severity] of SEVERITIES.entries()) {
    const baseline = top + 19 + index * ROW_HEIGHT;
    const count = formatNumber(counts[severity]);
    type.pdf
      .roundedRect(PAGE.left + LEGEND.x, baseline - 7, 7.5, 7.5, 1.5)
      .fill(SEVERITY_COLOURS[severity].fill);
    drawText(
      type,
      { ...LEGEND, x: LEGEND.x + 12, text: capitalised(severity), style: STYLES.small },
      baseline,
    );
    drawText(type, { ...LEGEND, text: count, style: FIGURE, align: 'right' }, baseline);
  }
}

function drawBars(type: Typesetter, bars: Bar[], top: number): void {
  const widest = Math.max(...bars.map(({ label }) => type.widthOf(label, STYLES.small)));
  const labelWidth = Math.min(widest + 1, BARS.maxLabelWidth);
  const x = BARS.x + labelWidth + 8;
  const room = BODY_WIDTH - BARS.countWidth - x;
  for (const [index, { label, counts }] of bars.entries()) {
    const baseline = top + 10 + index * ROW_HEIGHT;
    drawText(type, { text: label, style: STYLES.small, x: BARS.x, width: labelWidth }, baseline);
    for (const { severity, start, length } of sharesOf(counts, longestOf(bars))) {
      type.pdf.rect(PAGE.left + x + start * room, baseline - 7.5, length * room, 9);
      type.pdf.fill(SEVERITY_COLOURS[severity].fill);
    }
    const text = formatNumber(totalOf(counts));
    drawText(type, { text, style: FIGURE, x, width: BODY_WIDTH - x, align: 'right' }, baseline);
  }
}
