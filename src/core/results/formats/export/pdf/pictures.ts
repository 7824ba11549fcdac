import { inflateSync } from 'node:zlib';
import PDFDocument from 'pdfkit';
import type { Image } from '../document/blocks.js';
import { PAGE, type Strip } from './pages.js';

const MAX_PIXELS = 50_000_000;
/** Four channels of 16 bits, and a row's filter byte. */
const MAX_BYTES_PER_PIXEL = 9;
const POINTS_A_PIXEL = 0.75;

/** What PDFKit's undeclared `openImage` gives. */
interface Opened {
  width: number;
  height: number;
  /** Of a JPEG, from its Exif data. From 5 on, it lies on its side. */
  orientation?: number;
  /** Of a PNG, compressed. */
  imgData?: Uint8Array;
  embed(pdf: PDFKit.PDFDocument): void;
}

interface Size {
  width: number;
  height: number;
}

const sizes = new WeakMap<Image, Size | undefined>();

/** None for an image that is damaged or too large. */
export function pictureOf(pdf: PDFKit.PDFDocument, image: Image, room: Size): Strip | undefined {
  if (!sizes.has(image)) sizes.set(image, sizeOf(image));
  const size = sizes.get(image);
  if (!size) return undefined;
  const scale = Math.min(POINTS_A_PIXEL, room.width / size.width, room.height / size.height);
  const [width, height] = [size.width * scale, size.height * scale];
  return { height, paint: (top) => pdf.image(image.content, PAGE.left, top, { width, height }) };
}

/** Opens the image in a scratch document, since a document in which an image has failed cannot be finished. */
function sizeOf({ content }: Image): Size | undefined {
  const scratch = new PDFDocument({ autoFirstPage: false, font: '' });
  try {
    const opened = (scratch as unknown as { openImage(content: Buffer): Opened }).openImage(content);
    const { width, height, orientation = 1, imgData } = opened;
    if (!(width * height > 0 && width * height <= MAX_PIXELS)) return undefined;
    if (imgData) inflateSync(imgData, { maxOutputLength: width * height * MAX_BYTES_PER_PIXEL + 64 });
    opened.embed(scratch);
    return orientation > 4 ? { width: height, height: width } : { width, height };
  } catch {
    return undefined;
  }
}
