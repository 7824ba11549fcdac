import { inMebibytes } from '../../core/shared/catalogue/units.js';
import { LIMITS } from '../../core/shared/contracts/index.js';

/** A file as the API takes it. */
export async function attachmentOf(file: File): Promise<{ name: string; content: string }> {
  if (file.size > LIMITS.attachmentBytes)
    throw new Error(`${file.name} is larger than ${inMebibytes(LIMITS.attachmentBytes)}.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  return { name: file.name, content: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join('')) };
}
