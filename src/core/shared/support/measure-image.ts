import { inflateSync } from 'node:zlib';
import PDFDocument from 'pdfkit';

const MAX_PIXELS = 50_000_000;
/** Four channels of 16 bits, and a row's filter byte. */
const MAX_BYTES_PER_PIXEL = 9;

export interface Size {
  width: number;
  height: number;
}

/** What PDFKit's undeclared `openImage` gives. */
interface Opened extends Size {
  /** Of a JPEG, from its Exif data. From 5 on, it lies on its side. */
  orientation?: number;
  /** Of a PNG, compressed. */
  imgData?: Uint8Array;
  embed(pdf: PDFKit.PDFDocument): void;
}

/**
 * The size of a PNG or JPEG image, or none if it is damaged, too large, or unpacks to more than its size allows.
 * It is opened in a scratch document, since a document in which an image has failed cannot be finished.
 */
export function measureImage(content: Buffer, maxPixels = MAX_PIXELS): Size | undefined {
  const scratch = new PDFDocument({ autoFirstPage: false, font: '' });
  try {
    const opened = (scratch as unknown as { openImage(content: Buffer): Opened }).openImage(content);
    const { width, height, orientation = 1, imgData } = opened;
    if (!(width * height > 0 && width * height <= maxPixels)) return undefined;
    if (imgData) inflateSync(imgData, { maxOutputLength: width * height * MAX_BYTES_PER_PIXEL + 64 });
    opened.embed(scratch);
    return orientation > 4 ? { width: height, height: width } : { width, height };
  } catch {
    return undefined;
  }
}
