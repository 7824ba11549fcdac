import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import * as z from 'zod';
import { timestampSchema } from '../../shared/contracts/common.js';
import { parseJson } from '../../shared/readers/parse-json.js';
import { codeOf, ParapetError } from '../../shared/support/errors.js';
import { cannotRead, cannotWrite } from '../../shared/support/file-errors.js';
import { replaceFile } from '../../shared/support/replace-file.js';
import { type Batch, batchSchema } from './batch.js';

const START = '{"parapet_backup":';
const MAX_LINE_LENGTH = 400_000_000;

/** A backup is gzipped JSON Lines: this, then batches of rows, then their count. */
const headerSchema = z.object({
  parapet_backup: z.literal(1),
  /** The data format: the number of migrations applied. */
  format: z.int().min(1),
  version: z.string(),
  created_at: timestampSchema,
  /** The key of the stored credentials, in hexadecimal. */
  key: z
    .string()
    .regex(/^[\da-f]{64}$/)
    .nullable(),
  /** The site's pages and presentation. */
  site: z.string().nullable(),
});
export type Header = z.infer<typeof headerSchema>;

const lineSchema = z.union([z.strictObject({ total_rows: z.int() }), batchSchema]);

export interface Backup {
  header: Header;
  /** Throws if the file turns out to be damaged or cut short. */
  batches(): AsyncIterable<Batch>;
}

/** The file appears whole or not at all. Returns the number of rows. */
export async function writeBackupFile(file: string, { header, batches }: Backup): Promise<number> {
  let rows = 0;
  async function* lines(): AsyncGenerator<string> {
    yield `${JSON.stringify(header)}\n`;
    for await (const batch of batches()) {
      rows += batch.rows.length;
      yield `${JSON.stringify(batch)}\n`;
    }
    yield `${JSON.stringify({ total_rows: rows })}\n`;
  }
  try {
    await pipeline(lines, createGzip({ level: 3 }), (bytes) => replaceFile(file, bytes, { isSecret: true }));
    return rows;
  } catch (error) {
    throw cannotWrite(`The backup ${file}`, error);
  }
}

export async function readBackupFile(file: string): Promise<Backup> {
  for await (const line of linesOf(file)) {
    const header = headerSchema.safeParse(parseJson(line)).data;
    if (header) return { header, batches: () => batchesOf(file) };
    throw new ParapetError(
      `${file} is damaged, or a backup by a newer Parapet. Nothing was changed. Upgrade Parapet, or use another backup.`,
    );
  }
  throw notABackup(file);
}

async function* batchesOf(file: string): AsyncGenerator<Batch> {
  let [rows, isFirst, isWhole] = [0, true, false];
  for await (const text of linesOf(file)) {
    if (isFirst) {
      isFirst = false;
      continue;
    }
    const line = lineSchema.safeParse(parseJson(text)).data;
    if (!line || isWhole) throw damaged(file);
    if ('total_rows' in line) isWhole = line.total_rows === rows;
    else {
      rows += line.rows.length;
      yield line;
    }
  }
  if (!isWhole) throw damaged(file);
}

async function* linesOf(file: string): AsyncGenerator<string> {
  const [source, text] = [createReadStream(file), createGunzip({ chunkSize: 65_536 }).setEncoding('utf8')];
  source.on('error', (error) => text.destroy(error)).pipe(text);
  let [rest, hasBegun] = ['', false];
  try {
    for await (const chunk of text as AsyncIterable<string>) {
      if (!hasBegun && !chunk.startsWith(START)) throw notABackup(file);
      hasBegun = true;
      const [first = '', ...others] = chunk.split('\n');
      const lines = [rest + first, ...others];
      rest = lines.pop() ?? '';
      if (rest.length > MAX_LINE_LENGTH) throw damaged(file);
      yield* lines;
    }
  } catch (error) {
    if (error instanceof ParapetError) throw error;
    if (codeOf(error)?.startsWith('Z_')) throw hasBegun ? damaged(file) : notABackup(file);
    throw cannotRead(`The backup ${file}`, error);
  } finally {
    source.destroy();
  }
}

function damaged(file: string): ParapetError {
  return new ParapetError(
    `The backup ${file} is damaged or cut short. Nothing was changed. Use another copy, or an earlier backup.`,
  );
}

function notABackup(file: string): ParapetError {
  return new ParapetError(
    `${file} is not a backup made by "parapet backup", or its start is damaged. Give the file as it was written, still packed.`,
  );
}
