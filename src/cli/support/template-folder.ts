import type { Stats } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import type { ImportFile } from '../../core/results/imports/read-file.js';
import {
  IGNORE_FILE,
  isHelperFile,
  isTemplateFile,
  TEMPLATE_LIMITS,
} from '../../core/scanner/templates/format/files.js';
import { inMebibytes } from '../../core/shared/catalogue/units.js';
import { ParapetError } from '../../core/shared/support/errors.js';
import { cannotRead } from '../../core/shared/support/file-errors.js';
import { type ZipEntry, zipOf } from '../../core/shared/support/zip.js';

export interface FolderFile {
  /** Within the folder. */
  name: string;
  path: string;
  stats: Stats;
}

/** A folder's templates, and the payload files that come with them. A payload is sent, so it may not be a link. */
export async function templateFilesIn(folder: string): Promise<FolderFile[]> {
  const files: FolderFile[] = [];
  const walk = async (within: string): Promise<void> => {
    for (const entry of await readdir(join(folder, within), { withFileTypes: true })) {
      const [name, path] = [join(within, entry.name), join(folder, within, entry.name)];
      const isAside = entry.isFile() && (isHelperFile(name) || entry.name === IGNORE_FILE);
      if (entry.isDirectory() && !entry.name.startsWith('.')) await walk(name);
      else if (isAside || (isTemplateFile(name) && (entry.isFile() || entry.isSymbolicLink()))) {
        const stats = await stat(path);
        if (stats.isFile() && (!isAside || stats.size <= TEMPLATE_LIMITS.helperBytes))
          files.push({ name, path, stats });
      }
    }
  };
  await walk('').catch((error: unknown) => {
    throw cannotRead(folder, error);
  });
  if (!files.some(({ name }) => isTemplateFile(name)))
    throw new ParapetError(`${folder} holds no .yaml templates.`);
  return files.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** A folder of templates, as the archive that an import takes. */
export async function archiveOfFolder(folder: string): Promise<ImportFile> {
  const files = await templateFilesIn(folder);
  if (files.reduce((sum, { stats }) => sum + stats.size, 0) > TEMPLATE_LIMITS.feedBytes)
    throw new ParapetError(
      `The templates in ${folder} are larger than ${inMebibytes(TEMPLATE_LIMITS.feedBytes)} in all.`,
    );
  async function* entries(): AsyncGenerator<ZipEntry> {
    for (const { name, path, stats } of files) {
      const content = await readFile(path).catch((error: unknown) => {
        throw cannotRead(path, error);
      });
      yield { name: name.replaceAll(sep, '/'), content, modified: stats.mtime };
    }
  }
  return { name: folder, bytes: zipOf(entries()) };
}
