import {
  AlignmentType,
  Document,
  type FileChild,
  Footer,
  Header,
  InternalHyperlink,
  Packer,
  PageNumber,
  Paragraph,
  SimpleField,
  Tab,
  TextRun,
} from 'docx';
import type { ReportDocument } from '../document/blocks.js';
import { LOGO_ROOM } from '../document/pictures.js';
import { BlockWriter, pictureOf } from './blocks.js';
import { BODY_WIDTH, PAGE, STYLES } from './styles.js';
import { factsOf } from './tables.js';
import { anchorOf, inXml, runsOf, styled } from './text.js';

const AT_RIGHT = [{ type: 'right', position: BODY_WIDTH }] as const;

/** The library holds the whole document in memory, which is why its findings are limited. */
export async function* documentAsDocx(document: ReportDocument): AsyncGenerator<Uint8Array> {
  const title = inXml(`${document.title}: ${document.subject}`);
  const writer = new BlockWriter();
  const body = document.sections.flatMap(({ id, title: name, startsPage, blocks }, index) => [
    writer.heading(id, name, 1, { pageBreakBefore: index === 0 || startsPage }),
    ...writer.write(blocks, 2),
  ]);
  const header = (): Header =>
    new Header({
      children: [styled('Header', document.classification ?? '', { alignment: AlignmentType.RIGHT })],
    });
  const pageNumber = new TextRun({
    children: [new Tab(), 'Page ', PageNumber.CURRENT, ' of ', PageNumber.TOTAL_PAGES],
  });
  const { width, height, margin } = PAGE;
  const file = new Document({
    title,
    creator: document.credit,
    lastModifiedBy: document.credit,
    styles: STYLES,
    sections: [
      {
        properties: {
          titlePage: true,
          page: {
            size: { width, height },
            margin: { top: margin, right: margin, bottom: margin, left: margin, header: 500, footer: 500 },
          },
        },
        headers: { first: header(), default: header() },
        footers: {
          first: new Footer({ children: [styled('Footer', `Made with ${document.credit}`)] }),
          default: new Footer({
            children: [
              styled('Footer', '', { children: [...runsOf(title), pageNumber], tabStops: AT_RIGHT }),
            ],
          }),
        },
        children: [...coverOf(document), ...body],
      },
    ],
  });
  yield await Packer.toBuffer(file);
}

function coverOf({ logo, title, subject, facts, sections }: ReportDocument): FileChild[] {
  const picture = logo && pictureOf(logo, 'Logo', LOGO_ROOM);
  // Only a word processor knows the pages, and fills these fields in. The library's own table of contents shows
  // its field code in LibreOffice.
  const contents = sections.map((section) => {
    const anchor = anchorOf(section.id);
    const children = [
      new InternalHyperlink({ anchor, children: runsOf(section.title) }),
      new TextRun({ children: [new Tab()] }),
      new SimpleField(`PAGEREF ${anchor} \\h`, ' '),
    ];
    return styled('TOC 1', '', { children, tabStops: AT_RIGHT });
  });
  return [
    ...(picture ? [picture] : []),
    new Paragraph({ heading: 'Title', children: runsOf(title) }),
    styled('Subtitle', subject),
    factsOf(facts.facts.map((fact) => ({ ...fact, isWide: true }))),
    styled('TOC Heading', 'Contents'),
    ...contents,
  ];
}
