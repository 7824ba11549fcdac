import { formatNumber } from '../../../../shared/catalogue/units.js';
import { SEVERITIES } from '../../../../shared/contracts/finding.js';
import { capitalised } from '../common/statements.js';
import type { Bar, BlockOf, Counts } from '../document/blocks.js';
import {
  arcOf,
  longestOf,
  RING_SIZE,
  RING_THICKNESS,
  SEVERITY_COLOURS,
  sharesOf,
  totalOf,
} from '../document/charts.js';
import { formatCounts } from '../summary/index.js';
import { html, type Markup } from './markup.js';

/** Inline SVG, sized by attributes, since the policy allows no inline style. */
export function chartsAsHtml({ ringTitle, counts, barsTitle, bars }: BlockOf<'charts'>): Markup {
  const legend = SEVERITIES.map(
    (severity) =>
      html`<li><i class="${severity}"></i>${capitalised(severity)}<b>${formatNumber(counts[severity])}</b></li>`,
  );
  const shown = bars.map((bar) => barOf(bar, longestOf(bars)));
  return html`<div class="charts">
<figure><figcaption>${ringTitle}</figcaption><div class="ring">${ringOf(counts)}<ul>${legend}</ul></div></figure>
<figure><figcaption>${barsTitle}</figcaption><div class="bars">${shown}</div></figure>
</div>`;
}

function ringOf(counts: Counts): Markup {
  const arcs = sharesOf(counts, totalOf(counts)).map(
    (share) => html`<path d="${arcOf(share)}" stroke="${SEVERITY_COLOURS[share.severity].fill}"/>`,
  );
  return html`<svg viewBox="0 0 ${RING_SIZE} ${RING_SIZE}" role="img" aria-label="${formatCounts(counts)}">
<g fill="none" stroke-width="${RING_THICKNESS}">${arcs}</g>
<text x="50%" y="50%">${formatNumber(totalOf(counts))}</text></svg>`;
}

function barOf({ label, counts }: Bar, longest: number): Markup {
  const percent = (part: number): string => `${(part * 100).toFixed(2)}%`;
  const parts = sharesOf(counts, longest).map(({ severity, start, length }) => {
    const { fill } = SEVERITY_COLOURS[severity];
    return html`<rect x="${percent(start)}" width="${percent(length)}" height="100%" fill="${fill}"/>`;
  });
  return html`<span title="${label}">${label}</span>
<svg role="img" aria-label="${formatCounts(counts)}">${parts}</svg>
<b>${formatNumber(totalOf(counts))}</b>`;
}
