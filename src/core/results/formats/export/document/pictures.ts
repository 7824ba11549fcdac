// How PDF and DOCX place an image.
import { measureImage, type Size } from '../../../../shared/support/measure-image.js';
import type { Image } from './blocks.js';

const POINTS_A_PIXEL = 0.75;

/** In points. */
export const LOGO_ROOM = { width: 180, height: 64 };

const sizes = new WeakMap<Image, Size | undefined>();

/** Its size within the room, in points. None for an image that is damaged or too large. */
export function fitted(image: Image, room: Size): Size | undefined {
  if (!sizes.has(image)) sizes.set(image, measureImage(image.content));
  const size = sizes.get(image);
  if (!size) return undefined;
  const scale = Math.min(POINTS_A_PIXEL, room.width / size.width, room.height / size.height);
  return { width: size.width * scale, height: size.height * scale };
}

export function notShown(caption: string): string {
  return `${caption} (not shown: the image is damaged or too large)`;
}
