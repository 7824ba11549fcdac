import { SEVERITIES } from '../../../../shared/contracts/finding.js';
import { COLOURS, SEVERITY_COLOURS } from '../document/charts.js';

const { ink, muted, rule, panel, brand, link, warning, warningInk } = COLOURS;

const severities = SEVERITIES.map((severity) => {
  const colours = SEVERITY_COLOURS[severity];
  return `.${severity} { --fill: ${colours.fill}; --ink: ${colours.ink}; }`;
});

export const STYLE = `
${severities.join('\n')}
.muted, .muted .badge { --fill: ${rule}; --ink: ${ink}; }
* { box-sizing: border-box; }
html { color-scheme: light; background: #e9edf2; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
body, .sheet {
  max-width: 64rem; margin: 0 auto; padding: 3rem 3.5rem; background: #fff; color: ${ink};
  border-top: .6rem solid ${brand}; overflow-wrap: anywhere;
  font: 15px/1.55 system-ui, -apple-system, "Segoe UI", Roboto, "Noto Sans", "Liberation Sans", sans-serif;
}
h1, h2, h3, h4, h5 { line-height: 1.25; break-after: avoid; }
h1 { margin: 0; font-size: 2.4em; color: ${brand}; }
h2 { margin: 2.2em 0 .8em; padding-bottom: .35em; font-size: 1.5em; color: ${brand}; border-bottom: 2px solid; }
h3 { margin: 1.6em 0 .6em; font-size: 1.1em; }
h4 { margin: 1.5em 0 .5em; padding-top: 1em; font-size: 1em; border-top: 1px solid ${rule}; }
h5 { margin: 1.4em 0 .4em; font-size: .78em; color: ${muted}; text-transform: uppercase; letter-spacing: .06em; }
p { margin: .6em 0; white-space: pre-wrap; unicode-bidi: plaintext; }
a { color: ${link}; text-decoration: none; }
a:hover { text-decoration: underline; }
code, pre { font: .86em/1.5 ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; }
pre { margin: .5em 0; padding: .7em .9em; background: ${panel}; border-radius: 4px; white-space: pre-wrap; }
.note, figcaption, footer { font-size: .88em; color: ${muted}; }
.warning { padding: .8em 1em; background: ${warning}; color: ${warningInk}; border-left: 4px solid; }
footer { margin-top: 3em; padding-top: 1em; border-top: 1px solid ${rule}; }

.classification { margin: 0 0 1em; color: ${muted}; font-weight: 700; text-align: right; unicode-bidi: isolate; }
header img { display: block; max-width: 15rem; max-height: 5rem; margin-bottom: 2rem; }
.subject { margin: .2em 0 1.4em; font-size: 1.4em; color: ${muted}; unicode-bidi: isolate; }
nav ol { display: flex; flex-wrap: wrap; gap: .3em 1.6em; margin: 1.4em 0 0; padding: 0; list-style: none; }

dl { display: grid; grid-template-columns: 1fr 1fr; gap: .25em 1.5em; margin: .8em 0; font-size: .94em; }
dl div { display: grid; grid-template-columns: 7.5em minmax(0, 1fr); align-items: baseline; }
dl .wide { grid-column: 1 / -1; }
dt { color: ${muted}; }
dd { margin: 0; }

table { width: 100%; margin: .8em 0; border-collapse: collapse; table-layout: fixed; font-size: .9em; }
th, td { padding: .5em .6em; text-align: left; vertical-align: baseline; border-bottom: 1px solid ${rule}; }
th { background: ${panel}; color: ${muted}; font-size: .92em; }
th.badges { width: 6rem; }
tr, figure, .tiles, .charts, dl div { break-inside: avoid; }
.badge {
  display: inline-block; min-width: 6.4em; padding: .15em .5em; border-radius: 3px; white-space: nowrap;
  background: var(--fill); color: var(--ink); font-size: .74rem; font-weight: 700; text-align: center;
  text-transform: uppercase; letter-spacing: .03em;
}

.tiles { display: grid; grid-template-columns: repeat(4, 1fr); gap: .8em; margin: 1.2em 0; }
.tiles div { padding: .8em 1em; border-radius: 6px; background: var(--fill, ${panel}); color: var(--ink, ${ink}); }
.tiles b { display: block; font-size: 1.6em; line-height: 1.4; }
.tiles span { font-size: .86em; }
.charts { display: grid; grid-template-columns: 2fr 3fr; gap: 2.5em; margin: 1.6em 0; }
.charts figcaption { margin-bottom: .9em; font-weight: 700; }
figure { min-width: 0; margin: 0; }
.ring { display: flex; gap: 1.4em; align-items: center; }
.ring svg { flex: none; width: 9em; height: 9em; }
.ring text { font-size: 16px; font-weight: 700; fill: ${ink}; text-anchor: middle; dominant-baseline: central; }
.ring ul { flex: 1; margin: 0; padding: 0; font-size: .9em; white-space: nowrap; }
.ring li { display: flex; gap: .5em; align-items: center; line-height: 1.9; }
.ring i { flex: none; width: .8em; height: .8em; border-radius: 2px; background: var(--fill); }
.ring b { margin-left: auto; }
.bars { display: grid; grid-template-columns: fit-content(60%) 1fr auto; gap: .35em .8em; align-items: center; font-size: .9em; }
.bars span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.bars svg { width: 100%; height: 1em; }
.bars b { white-space: nowrap; text-align: right; }

article { margin: 1.6em 0; padding: 1em 1.3em; border: 1px solid ${rule}; border-left: 5px solid var(--fill); border-radius: 4px; }
article article { padding: 1em 0 0; border-width: 1px 0 0; border-radius: 0; }
article article > h3 { font-size: 1em; }
article > h3 { display: flex; gap: .7em; align-items: baseline; margin: .2em 0 .7em; }
article > h3 bdi { flex: 1; text-align: left; }
article > h3 a { color: ${muted}; white-space: nowrap; }
article img { max-width: 100%; max-height: 36rem; margin-top: .6em; border: 1px solid ${rule}; }
summary { margin: .4em 0; color: ${muted}; font-size: .88em; cursor: pointer; break-after: avoid; }
.exchange { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 3fr); gap: .6em; }
.exchange pre { margin: 0 0 .4em; font-size: .8em; }

@media screen { article { content-visibility: auto; contain-intrinsic-size: auto 36rem; } }
@media screen and (max-width: 44rem) {
  body, .sheet { padding: 1.5rem 1rem; }
  dl, .charts, .exchange { grid-template-columns: minmax(0, 1fr); }
  .tiles { grid-template-columns: 1fr 1fr; }
  .table { overflow-x: auto; }
  table { min-width: 42rem; }
}

@page { margin: 18mm 16mm; @bottom-right { content: counter(page) " / " counter(pages); font: 8pt sans-serif; color: ${muted}; } }
@media print {
  html { background: none; }
  body { max-width: none; padding: 0; border: 0; font-size: 9.5pt; }
  header { padding-top: 45mm; break-after: page; }
  header dl { grid-template-columns: 1fr; font-size: 1.1em; }
  nav ol { display: block; margin-top: 4em; line-height: 2; }
  section:first-child h2 { margin-top: 0; }
  .new-page { break-before: page; }
  .badge { font-size: 7pt; }
  article { padding: 0 0 0 1em; border-width: 0 0 0 4px; border-radius: 0; }
  article dl, details { break-inside: avoid; }
  article > h3 + p { break-after: avoid; }
  summary { list-style: none; }
  ::details-content { content-visibility: visible; }
}
`;
