import {
  Bookmark,
  BookmarkEnd,
  BookmarkStart,
  ExternalHyperlink,
  type FileChild,
  HeadingLevel,
  ImageRun,
  type IParagraphOptions,
  Paragraph,
  type Table,
  TextRun,
} from 'docx';
import type { Size } from '../../../../shared/support/measure-image.js';
import type { Block, BlockOf, Image } from '../document/blocks.js';
import { fitted, notShown } from '../document/pictures.js';
import { BODY_WIDTH } from './styles.js';
import { chartsOf, factsOf, tableOf, tilesOf } from './tables.js';
import { anchorOf, badgeOf, inXml, runsOf, styled } from './text.js';

const HEADINGS = [
  HeadingLevel.HEADING_1,
  HeadingLevel.HEADING_2,
  HeadingLevel.HEADING_3,
  HeadingLevel.HEADING_4,
];
const PICTURE_ROOM = { width: BODY_WIDTH / 20, height: 420 };
const PIXELS_A_POINT = 4 / 3;

/** Turns blocks into Word's paragraphs and tables. It numbers the bookmarks, which the library gives one id. */
export class BlockWriter {
  #bookmarks = 0;

  /** @param level Of a heading here, from 1. */
  *write(blocks: Iterable<Block>, level: number): Generator<FileChild> {
    for (const block of blocks) {
      if (block.type !== 'entry') {
        yield* contentOf(block, level);
        continue;
      }
      const badge = [new TextRun('  '), badgeOf(block.severity, block.isMuted)];
      yield this.heading(block.id, `${block.id}  ${block.title}`, level, { children: badge });
      yield* this.write(block.blocks(), level + 1);
    }
  }

  /** A heading that links can lead to. The children of `options` follow its text. */
  heading(
    id: string,
    text: string,
    level: number,
    { children = [], ...options }: IParagraphOptions,
  ): Paragraph {
    const number = ++this.#bookmarks;
    const bookmark = Object.assign(new Bookmark({ id: anchorOf(id), children: runsOf(text) }), {
      start: new BookmarkStart(anchorOf(id), number),
      end: new BookmarkEnd(number),
    });
    return new Paragraph({ heading: HEADINGS[level - 1], children: [bookmark, ...children], ...options });
  }
}

function contentOf(block: Exclude<Block, { type: 'entry' }>, level: number): FileChild[] {
  switch (block.type) {
    case 'heading':
      return [new Paragraph({ heading: HEADINGS[level - 1], children: runsOf(block.text) })];
    case 'label':
      return [styled('Label', block.text)];
    case 'paragraph':
      if (block.tone === 'plain') return [new Paragraph({ style: 'BodyText', children: runsOf(block.text) })];
      return [styled(block.tone === 'note' ? 'Note' : 'Warning', block.text)];
    case 'list':
      return block.items.map(itemOf);
    case 'facts':
      return spaced(factsOf(block.facts));
    case 'table':
      return spaced(tableOf(block));
    case 'code':
      return [styled('Code', block.text)];
    case 'exchange':
      return [
        styled('Caption', block.title),
        ...[block.request, block.response].filter(Boolean).map((text) => styled('Code', text)),
      ];
    case 'image': {
      const picture = pictureOf(block.image, block.caption, PICTURE_ROOM);
      return picture ? [picture, styled('Note', block.caption)] : [styled('Note', notShown(block.caption))];
    }
    case 'tiles':
      return spaced(tilesOf(block.tiles));
    case 'charts':
      return spaced(chartsOf(block));
  }
}

/** Word joins two tables that touch, and leaves no room under one. */
function spaced(table: Table): FileChild[] {
  return [table, styled('After Table', '')];
}

function itemOf({ text, link }: BlockOf<'list'>['items'][number]): Paragraph {
  const children = link
    ? [new ExternalHyperlink({ link, children: runsOf(text, { style: 'Hyperlink' }) })]
    : runsOf(text);
  return new Paragraph({ bullet: { level: 0 }, children });
}

export function pictureOf(image: Image, description: string, room: Size): Paragraph | undefined {
  const size = fitted(image, room);
  if (!size) return undefined;
  const picture = new ImageRun({
    type: image.mediaType === 'image/png' ? 'png' : 'jpg',
    data: image.content,
    transformation: { width: size.width * PIXELS_A_POINT, height: size.height * PIXELS_A_POINT },
    altText: { name: 'Picture', description: inXml(description) },
  });
  return new Paragraph({ keepNext: true, children: [picture] });
}
