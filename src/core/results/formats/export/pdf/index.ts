import { setImmediate } from 'node:timers/promises';
import PDFDocument from 'pdfkit';
import type { ReportDocument, Section } from '../document/blocks.js';
import { COLOURS } from '../document/charts.js';
import { LOGO_ROOM } from '../document/pictures.js';
import { factsOf, stripsOf } from './blocks.js';
import { BODY_WIDTH, PAGE, type PdfPage, pagesOf, type Strip, space } from './pages.js';
import { pictureOf } from './pictures.js';
import { drawRule, drawText, fullWidth, rowOf, STYLES } from './rows.js';
import { Typesetter } from './typesetter.js';

const FOOTER = { ...STYLES.note, size: 7.5 };
const MARKING = { ...STYLES.label, size: 7.5 };
const HEADER_BASELINE = 36;
const FOOTER_BASELINE = PAGE.height - 32;

/** Laid out twice: first to number the pages, then to draw them, each sent on as soon as it is done. */
export async function* documentAsPdf(document: ReportDocument): AsyncGenerator<Uint8Array> {
  const title = `${document.title}: ${document.subject}`;
  const pdf = new PDFDocument({
    size: [PAGE.width, PAGE.height],
    margin: 0,
    autoFirstPage: false,
    // No default font: every text names its own.
    font: '',
    pdfVersion: '1.7',
    lang: 'en',
    displayTitle: true,
    info: { Title: title, Creator: document.credit },
  });
  const type = new Typesetter(pdf);

  const pageNumbers = new Map<string, number>();
  let count = 0;
  for (const page of pagesOf(stripsOfDocument(type, document, pageNumbers))) {
    count++;
    for (const { strip } of page) if (strip.anchor) pageNumbers.set(strip.anchor, count);
    await setImmediate();
  }

  let number = 0;
  for (const page of pagesOf(stripsOfDocument(type, document, pageNumbers))) {
    paint(pdf, page, document.sections);
    if (document.classification)
      drawText(type, { ...fullWidth(document.classification, MARKING), align: 'right' }, HEADER_BASELINE);
    if (++number > 1) drawFooter(type, title, `Page ${number} of ${count}`);
    const written: Uint8Array | null = pdf.read() as Buffer | null;
    if (written) yield written;
    await setImmediate();
  }
  pdf.end();
  for await (const rest of pdf) yield rest as Buffer;
}

function* stripsOfDocument(
  type: Typesetter,
  document: ReportDocument,
  pageNumbers: ReadonlyMap<string, number>,
): Generator<Strip> {
  yield* coverOf(type, document, pageNumbers);
  for (const [index, { id, title, blocks, ...section }] of document.sections.entries()) {
    const startsPage = index === 0 || section.startsPage;
    if (!startsPage) yield space(22);
    yield { height: 0, paint: () => {}, anchor: id, keepsWithNext: true, startsPage };
    yield* rowOf(type, [fullWidth(title, STYLES.section)], {
      padding: 2,
      rule: COLOURS.brand,
      keepsWithNext: true,
    });
    yield space(10);
    for (const block of blocks) yield* stripsOf(type, block);
  }
}

function coverOf(
  type: Typesetter,
  document: ReportDocument,
  pageNumbers: ReadonlyMap<string, number>,
): Strip[] {
  const logo = document.logo && pictureOf(type.pdf, document.logo, LOGO_ROOM);
  const facts = document.facts.facts.map((fact) => ({ ...fact, isWide: true }));
  const contents = document.sections.flatMap(({ id, title }) => {
    const cell = { ...fullWidth(title, STYLES.body), link: `#${id}` };
    const page = { ...cell, text: String(pageNumbers.get(id) ?? ''), align: 'right' as const };
    return rowOf(type, [cell, page], { padding: 3.5, rule: COLOURS.rule });
  });
  const frame = (): void => {
    type.pdf.rect(0, 0, PAGE.width, 16).fill(COLOURS.brand);
    drawText(type, fullWidth(`Made with ${document.credit}`, FOOTER), FOOTER_BASELINE);
  };
  return [
    { height: 30, paint: frame },
    logo ?? space(0),
    space(LOGO_ROOM.height + 50 - (logo?.height ?? 0)),
    ...rowOf(type, [fullWidth(document.title, STYLES.title)]),
    ...rowOf(type, [fullWidth(document.subject, STYLES.subject)]),
    space(26),
    ...factsOf(type, facts),
    space(40),
    ...rowOf(type, [fullWidth('Contents', STYLES.heading)], {
      padding: 4,
      rule: COLOURS.brand,
      keepsWithNext: true,
    }),
    ...contents,
  ];
}

function paint(pdf: PDFKit.PDFDocument, page: PdfPage, sections: readonly Section[]): void {
  pdf.addPage();
  for (const { strip, top } of page) {
    strip.paint?.(top);
    if (!strip.anchor) continue;
    pdf.addNamedDestination(strip.anchor, 'XYZ', 0, top - 10, 0);
    const section = sections.find(({ id }) => id === strip.anchor);
    if (section) pdf.outline.addItem(section.title);
  }
}

function drawFooter(type: Typesetter, title: string, pageNumber: string): void {
  drawRule(type, FOOTER_BASELINE - 12, COLOURS.rule);
  drawText(type, { ...fullWidth(title, FOOTER), width: BODY_WIDTH - 100 }, FOOTER_BASELINE);
  drawText(type, { ...fullWidth(pageNumber, FOOTER), align: 'right' }, FOOTER_BASELINE);
}
