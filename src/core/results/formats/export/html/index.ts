import { createHash } from 'node:crypto';
import type { Block, BlockOf, Column, Image, NumberedItem, ReportDocument, Row } from '../document/blocks.js';
import { chartsAsHtml } from './charts.js';
import { html, Markup } from './markup.js';
import { STYLE } from './style.js';

/** The file runs nothing and fetches nothing, whatever a target put into it. */
const POLICY = [
  "default-src 'none'",
  `style-src 'sha256-${createHash('sha256').update(STYLE).digest('base64')}'`,
  'img-src data:',
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

export function* documentAsHtml(document: ReportDocument): Generator<string> {
  yield html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${new Markup(POLICY)}">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${document.title}: ${document.subject}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
`.source;
  yield* bodyAsHtml(document);
  yield '</body>\n</html>\n';
}

/** What goes inside `body`, or inside an element of the class `sheet`. */
export function* bodyAsHtml(document: ReportDocument): Generator<string> {
  for (const { source } of bodyOf(document)) yield `${source}\n`;
}

function* bodyOf(document: ReportDocument): Generator<Markup> {
  const { title, subject, classification, logo, facts, credit, sections } = document;
  const contents = sections.map((section) => html`<li><a href="#${section.id}">${section.title}</a></li>`);
  yield html`<header>
${classification && html`<p class="classification"><bdi>${classification}</bdi></p>`}
${logo && imageOf(logo, 'Logo')}
<h1><bdi>${title}</bdi></h1>
<p class="subject"><bdi>${subject}</bdi></p>
${factsOf(facts)}
<nav aria-label="Contents"><ol>${contents}</ol></nav>
</header>
<main>`;
  for (const { id, title: name, startsPage, blocks } of sections) {
    yield html`<section id="${id}"${startsPage && html` class="new-page"`}><h2>${name}</h2>`;
    for (const block of blocks) yield* block.type === 'entry' ? entryOf(block) : [markupOf(block)];
    yield html`</section>`;
  }
  yield html`</main>\n<footer>Made with ${credit}.</footer>`;
}

function* entryOf({ id, title, severity, isMuted, blocks }: NumberedItem): Generator<Markup> {
  yield html`<article id="${id}" class="${isMuted ? 'muted' : severity}">
<h3><a href="#${id}">${id}</a> <bdi>${title}</bdi> ${badgeOf(severity)}</h3>`;
  for (const block of blocks()) {
    if (block.type === 'entry') yield* entryOf(block);
    else yield block.type === 'heading' ? html`<h4>${block.text}</h4>` : markupOf(block);
  }
  yield html`</article>`;
}

function markupOf(block: Exclude<Block, NumberedItem>): Markup {
  switch (block.type) {
    case 'heading':
      return html`<h3>${block.text}</h3>`;
    case 'label':
      return html`<h5>${block.text}</h5>`;
    case 'paragraph':
      return html`<p class="${block.tone}">${block.text}</p>`;
    case 'list':
      return listOf(block);
    case 'facts':
      return factsOf(block);
    case 'table':
      return tableOf(block);
    case 'code':
      return html`<pre>${block.text}</pre>`;
    case 'exchange':
      return html`<details${block.isFirst && html` open`}><summary>${block.title}</summary>
<div class="exchange"><pre>${block.request}</pre><pre>${block.response}</pre></div></details>`;
    case 'image':
      return html`<figure>${imageOf(block.image, block.caption)}<figcaption>${block.caption}</figcaption></figure>`;
    case 'tiles':
      return html`<div class="tiles">${block.tiles.map(
        ({ label, value, note, severity }) =>
          html`<div class="${severity}"><span>${label}</span> <b>${value}</b> <span>${note}</span></div>`,
      )}</div>`;
    case 'charts':
      return chartsAsHtml(block);
  }
}

function badgeOf(severity: string): Markup {
  return html`<span class="badge ${severity}">${severity}</span>`;
}

function imageOf({ mediaType, content }: Image, description: string): Markup {
  return html`<img alt="${description}" src="data:${mediaType};base64,${content.toString('base64')}">`;
}

function textOf(text: string, isCode: boolean): Markup {
  return isCode ? html`<code>${text}</code>` : html`<bdi>${text}</bdi>`;
}

function listOf({ items }: BlockOf<'list'>): Markup {
  const shown = items.map(
    ({ text, link }) =>
      html`<li>${link ? html`<a href="${link}" rel="noreferrer">${text}</a>` : textOf(text, false)}</li>`,
  );
  return html`<ul>${shown}</ul>`;
}

function factsOf({ facts }: BlockOf<'facts'>): Markup {
  const shown = facts.map(
    ({ label, value, isCode, isWide }) =>
      html`<div${isWide && html` class="wide"`}><dt>${label}</dt><dd>${textOf(value, isCode)}</dd></div>`,
  );
  return html`<dl>${shown}</dl>`;
}

function tableOf({ columns, rows }: BlockOf<'table'>): Markup {
  const names = columns.map(({ name, width, kind }) =>
    // A badge does not wrap, so a narrow page must not squeeze its column.
    kind === 'severity'
      ? html`<th scope="col" class="badges">${name}</th>`
      : html`<th scope="col" width="${width}%">${name}</th>`,
  );
  const body = rows.map(
    (row) =>
      html`<tr${row.isMuted && html` class="muted"`}>${columns.map((column, index) => cellOf(row, column, index))}</tr>\n`,
  );
  return html`<div class="table"><table><thead><tr>${names}</tr></thead><tbody>\n${body}</tbody></table></div>`;
}

function cellOf({ cells, target }: Row, { kind }: Column, index: number): Markup {
  const text = cells[index] ?? '';
  if (kind === 'severity') return html`<td>${badgeOf(text)}</td>`;
  const shown = textOf(text, kind === 'code');
  return html`<td>${target && kind === 'link' ? html`<a href="#${target}">${shown}</a>` : shown}</td>`;
}
