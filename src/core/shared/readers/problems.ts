import { LIMITS } from '../catalogue/limits.js';
import { inMebibytes } from '../catalogue/units.js';
import { ParapetError } from '../support/errors.js';
import { TOO_DEEP } from './parse-json.js';

/** A fault of a whole file. Its message follows the file's name. */
export class BadFile extends ParapetError {}

export function cutShort(where: string): BadFile {
  return new BadFile(`it is cut short: it ends ${where}. Export or copy it again`);
}

export function tooLarge(): BadFile {
  return new BadFile(`it is larger than ${LIMITS.importBytes / 2 ** 30} GB. Export it in parts`);
}

export function tooDeep(): BadFile {
  return new BadFile(TOO_DEEP);
}

export function recordTooLarge(): BadFile {
  return new BadFile(`one of its records is larger than ${inMebibytes(LIMITS.importRecordBytes)}`);
}
