import type { Size } from '../../../../shared/support/measure-image.js';
import type { Image } from '../document/blocks.js';
import { fitted } from '../document/pictures.js';
import { PAGE, type Strip } from './pages.js';

/** None for an image that is damaged or too large. */
export function pictureOf(pdf: PDFKit.PDFDocument, image: Image, room: Size): Strip | undefined {
  const size = fitted(image, room);
  return size && { height: size.height, paint: (top) => pdf.image(image.content, PAGE.left, top, size) };
}
