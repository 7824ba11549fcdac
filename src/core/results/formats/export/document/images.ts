import type { Finding } from '../../../../shared/contracts/finding.js';
import { mediaTypeOfContent } from '../../../../shared/support/media-type.js';
import type { Image } from './blocks.js';

const SHOWN_TYPES = ['image/png', 'image/jpeg'];

/** The attachments that a document can show, by id. */
export async function readImages(
  read: (id: string) => Promise<Buffer>,
  findings: readonly Finding[],
): Promise<Map<string, Image>> {
  const images = new Map<string, Image>();
  for (const { id, media_type: mediaType } of findings.flatMap(({ attachments }) => attachments)) {
    if (!SHOWN_TYPES.includes(mediaType)) continue;
    // A finding that came from a baseline may name an attachment of another store.
    const content = await read(id).catch(() => undefined);
    if (content) images.set(id, { mediaType, content });
  }
  return images;
}

export function imageOfDataUrl(url: string): Image | undefined {
  const content = Buffer.from(url.slice(url.indexOf(',') + 1), 'base64');
  const mediaType = mediaTypeOfContent(content);
  return SHOWN_TYPES.includes(mediaType) ? { mediaType, content } : undefined;
}
