import { realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { Bundle, locationOfFile } from '../../core/scanner/steps/api-discovery/openapi/bundle.js';
import { LIMITS } from '../../core/shared/catalogue/limits.js';
import { inMebibytes } from '../../core/shared/catalogue/units.js';
import type { InputFile } from '../../core/shared/contracts/request.js';
import { decodeFile } from '../../core/shared/readers/decode-file.js';
import { ParapetError } from '../../core/shared/support/errors.js';
import { readInput } from '../support/read-input.js';

const REFERS_TO_A_FILE = /\$ref["']?\s*:\s*["']?(?!["'\s#])/;
/** The description is taken to lie this deep, so that a `$ref` that climbs out of its folder shows. */
const FOLDER = '/folder/of/the/description/';

/**
 * The files that a description's `$ref`s lead to. Only JSON and YAML inside its own folder is read, wherever links
 * lead. What cannot be read is left out, and the scan then says which `$ref` led nowhere.
 */
export async function readReferredFiles({ name, content }: InputFile): Promise<InputFile[]> {
  const files: InputFile[] = [];
  if (!REFERS_TO_A_FILE.test(content)) return files;
  const folder = await realpath(dirname(name));
  const bundle = new Bundle({}, locationOfFile('none'));
  const add = (url: URL, file: InputFile): void => {
    try {
      bundle.addText(url, file.content, file.name);
    } catch (error) {
      // Planning the scan reads it again, and says what is wrong.
      if (!(error instanceof ParapetError)) throw error;
    }
  };
  add(locationOfFile(FOLDER + basename(name)), { name, content });

  let length = content.length;
  for (let url = bundle.takeWanted(/^file:/); url; url = bundle.takeWanted(/^file:/)) {
    const path = percentDecode(url.pathname);
    if (!path.startsWith(FOLDER) || !/\.(?:json|ya?ml)$/i.test(path)) continue;
    const named = join(dirname(name), path.slice(FOLDER.length));
    const real = await realpath(named).catch(() => undefined);
    const within = real === undefined ? '..' : relative(folder, real);
    if (within.split(sep)[0] === '..' || isAbsolute(within)) continue;
    const file = { name: named, content: decodeFile(await readInput(named, LIMITS.inputFileBytes)) };
    length += file.content.length;
    if (length > LIMITS.inputFileBytes)
      throw new ParapetError(
        `${name} and the files that it refers to are larger than ${inMebibytes(LIMITS.inputFileBytes)}.`,
      );
    files.push(file);
    add(url, file);
  }
  return files;
}
