import { IGNORE_FILE } from '../../core/scanner/templates/format/files.js';
import { LIMITS } from '../../core/shared/catalogue/limits.js';
import { inMebibytes } from '../../core/shared/catalogue/units.js';
import type { ApiDescription, InputFile, ScanRequest } from '../../core/shared/contracts/request.js';
import { decodeFile } from '../../core/shared/readers/decode-file.js';
import { ParapetError } from '../../core/shared/support/errors.js';
import type { Settings } from '../config/keys.js';
import { type Flags, textOf, textsOf } from '../support/options.js';
import { nameOfInput, readInput } from '../support/read-input.js';
import { templateFilesIn } from '../support/template-folder.js';
import { readReferredFiles } from './referred-files.js';

type ScanFiles = Pick<
  ScanRequest,
  'wordlist' | 'templates' | 'js_files' | 'openapi' | 'client_certificate' | 'ca'
>;

/** Reads the files that a scan's flags name. The steps parse them. */
export async function readScanFiles(flags: Flags, { openapi = [] }: Settings): Promise<ScanFiles> {
  const wordlist = textOf(flags.wordlist);
  const description = async (place: string): Promise<ApiDescription[]> => {
    if (/^https?:\/\//i.test(place)) return [{ url: place }];
    const file = await readTextFile(place);
    return [file, ...(place === '-' ? [] : await readReferredFiles(file))];
  };
  const [cert, key, ca] = await Promise.all(
    [flags.clientCert, flags.clientKey, flags.ca].map(async (path) =>
      typeof path === 'string' ? (await readTextFile(path)).content : undefined,
    ),
  );
  if (key !== undefined && cert === undefined) throw new ParapetError('--client-key needs --client-cert.');
  return {
    client_certificate: cert === undefined ? undefined : { cert, key: key ?? cert },
    ca,
    wordlist: wordlist === undefined ? undefined : await readTextFile(wordlist),
    templates: await readTemplates(textsOf(flags.templates) ?? []),
    js_files: await Promise.all((textsOf(flags.jsFile) ?? []).map(readTextFile)),
    openapi: (await Promise.all(openapi.map(description))).flat(),
  };
}

export async function readTextFile(path: string): Promise<InputFile> {
  return { name: nameOfInput(path), content: decodeFile(await readInput(path, LIMITS.inputFileBytes)) };
}

async function readTemplates(places: readonly string[]): Promise<InputFile[]> {
  const templates: InputFile[] = [];
  let length = 0;
  for (const place of places) {
    for (const path of await pathsAt(place)) {
      const template = await readTextFile(path);
      length += template.content.length;
      if (length > LIMITS.inputFileBytes) {
        throw new ParapetError(
          `The templates are larger than ${inMebibytes(LIMITS.inputFileBytes)} in all. Name a smaller folder.`,
        );
      }
      templates.push(template);
    }
  }
  return templates;
}

async function pathsAt(place: string): Promise<string[]> {
  if (/\.ya?ml$/i.test(place)) return [place];
  const files = await templateFilesIn(place);
  return files.filter(({ name }) => !name.endsWith(IGNORE_FILE)).map(({ path }) => path);
}
