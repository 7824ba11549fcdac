import { inMebibytes, MEBIBYTE } from '../../../shared/catalogue/units.js';

export const TEMPLATE_LIMITS = {
  templateBytes: 2 * MEBIBYTE,
  /** A longer list has more payloads than a template may send. */
  helperBytes: 16 * 1024,
  /** Of an archive, and of all the templates in it. */
  feedBytes: 128 * MEBIBYTE,
  entries: 100_000,
};

export const TOO_LARGE = `it is larger than ${inMebibytes(TEMPLATE_LIMITS.templateBytes)}`;

/** It names the templates that their own authors do not trust. */
export const IGNORE_FILE = '.nuclei-ignore';

/** What templates name as payloads. */
export function isHelperFile(path: string): boolean {
  return /(?:^|[/\\])helpers[/\\]/.test(path) && /\.txt$/i.test(path);
}

/** @param path Within a folder or an archive of templates. Hidden folders hold the settings of other tools. */
export function isTemplateFile(path: string): boolean {
  return /\.ya?ml$/i.test(path) && !/(?:^|[/\\])\.[^./\\]/.test(path);
}
