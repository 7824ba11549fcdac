import { createReadStream } from 'node:fs';
import { access, constants, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Api } from '../../core/api/context.js';
import { isAppPath } from '../../core/scanner/mobile/app-path.js';
import { APP_LIMITS } from '../../core/scanner/mobile/limits.js';
import { inMebibytes } from '../../core/shared/catalogue/units.js';
import type { ScanOrder } from '../../core/shared/contracts/api/index.js';
import type { ScanRequest } from '../../core/shared/contracts/request.js';
import { cannotRead } from '../../core/shared/support/file-errors.js';

/** The scan request, with the mobile apps among its targets attached as files. */
export async function withAppsUploaded(api: Api, request: ScanRequest): Promise<ScanOrder> {
  const uploads: string[] = [];
  for (const path of new Set(request.targets.filter(isAppPath))) {
    const size = await sizeOf(path).catch((error: unknown) => {
      throw cannotRead(path, error);
    });
    const file = { name: basename(path), path, size, bytes: bytesOf(path) };
    uploads.push((await api.call('uploadApp', {}, { files: [file] })).path);
  }
  return { ...request, targets: request.targets.filter((target) => !isAppPath(target)), uploads };
}

async function sizeOf(path: string): Promise<number> {
  await access(path, constants.R_OK);
  const status = await stat(path);
  if (!status.isFile()) throw new Error('it is not a file');
  if (status.size > APP_LIMITS.fileBytes)
    throw new Error(`it is larger than ${inMebibytes(APP_LIMITS.fileBytes)}`);
  return status.size;
}

/** The bytes are read only when they are uploaded to a server. */
async function* bytesOf(path: string): AsyncGenerator<Buffer> {
  yield* createReadStream(path);
}
