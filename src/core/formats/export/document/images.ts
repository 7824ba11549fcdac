import type { Report } from '../../../contracts/report.js';
import { type Database, inChunks } from '../../../store/sql.js';
import { mediaTypeOfContent } from '../../../support/media-type.js';
import type { Image } from './blocks.js';

const SHOWN_TYPES = ['image/png', 'image/jpeg'];

/** The attachments that a document can show, by id. */
export async function readImages(db: Database, { findings }: Report): Promise<Map<string, Image>> {
  const attachments = findings.flatMap((finding) => finding.attachments);
  const ids = attachments.filter(({ media_type }) => SHOWN_TYPES.includes(media_type)).map(({ id }) => id);
  const images = new Map<string, Image>();
  await inChunks(ids, async (chunk) => {
    const rows = await db
      .selectFrom('attachments')
      .select(['id', 'content'])
      .where('id', 'in', chunk)
      .execute();
    for (const { id, content } of rows) {
      const image = imageOf(content);
      if (image) images.set(id, image);
    }
  });
  return images;
}

export function imageOf(base64: string): Image | undefined {
  const content = Buffer.from(base64, 'base64');
  const mediaType = mediaTypeOfContent(content);
  return SHOWN_TYPES.includes(mediaType) ? { mediaType, content } : undefined;
}
