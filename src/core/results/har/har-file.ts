import { createReadStream, existsSync, statSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { ParapetError } from '../../shared/support/errors.js';
import { assertWritable } from '../../shared/support/file-errors.js';
import { HAR_START } from './har-start.js';

const SNIFFED_BYTES = 200;

/** Refuses a file that cannot be written, and one that is somebody's recording, which may have been meant as input. */
export async function assertMayWriteHar(path: string): Promise<void> {
  if (path.trim() === '') throw new ParapetError('--har needs the name of a file to write.');
  assertWritable(path);
  if (!existsSync(path) || !statSync(path).isFile()) return;
  const start = await buffer(createReadStream(path, { end: SNIFFED_BYTES })).then(String, () => '');
  if (/^\W*log"\s*:/.test(start) && !start.startsWith(HAR_START)) {
    throw new ParapetError(
      `${path} is a recording that Parapet did not write, and --har would replace it. To scan with it, give it to --openapi.`,
    );
  }
}
