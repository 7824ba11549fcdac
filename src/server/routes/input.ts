import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { FastifyRequest } from 'fastify';
import * as z from 'zod';
import { LIMITS } from '../../core/shared/catalogue/limits.js';
import { inMebibytes } from '../../core/shared/catalogue/units.js';
import type { Endpoint } from '../../core/shared/contracts/api/index.js';
import { codeOf, messageOf, ParapetError } from '../../core/shared/support/errors.js';
import type { SpooledFile } from '../processes/call-messages.js';
import { fieldsOf } from '../processes/call-messages.js';

/** The path, the query and the body as one object, for the endpoint's schema to judge. */
export function inputOf(request: FastifyRequest, { input }: Endpoint): Record<string, unknown> {
  const { query, params, headers } = request;
  const { body = {} } = Buffer.isBuffer(request.body) ? {} : request;
  const given = Object.entries(query ?? {});
  if ('after' in input.shape && headers['last-event-id']) given.push(['after', headers['last-event-id']]);
  const decoded = given.map(([name, value]) => [
    name,
    decode(Object.hasOwn(input.shape, name) ? input.shape[name] : undefined, value),
  ]);
  return { ...Object.fromEntries(decoded), ...fieldsOf(body), ...(params as object) };
}

/** A query is text. What is not of its field's type stays text, for the schema to refuse. */
function decode(schema: z.core.$ZodType | undefined, value: unknown): unknown {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault)
    return decode(schema.unwrap(), value);
  if (schema instanceof z.ZodArray) {
    const items = [value].flat();
    return schema.element instanceof z.ZodEnum ? items.flatMap((item) => String(item).split(',')) : items;
  }
  if (schema instanceof z.ZodBoolean) return z.stringbool().safeParse(value).data ?? value;
  return schema instanceof z.ZodNumber && /^\d+(?:\.\d+)?$/.test(String(value)) ? Number(value) : value;
}

/** A file's own name is only ever shown. On disk it has a number. */
export async function receiveFiles(request: FastifyRequest, folder: string): Promise<SpooledFile[]> {
  if (!request.isMultipart()) throw new ParapetError('Send the files as multipart/form-data.');
  const limits = { fileSize: LIMITS.importBytes, files: LIMITS.filesPerImport, fields: 0 };
  const files: SpooledFile[] = [];
  let total = 0;
  try {
    for await (const { file, filename } of request.files({
      limits,
      preservePath: true,
      throwFileSizeLimit: false,
    })) {
      const path = join(folder, String(files.length));
      const spool = createWriteStream(path, { mode: 0o600 });
      await pipeline(file, spool);
      total += spool.bytesWritten;
      if (file.truncated || total > LIMITS.importBytes) {
        throw new ParapetError(
          `An upload takes at most ${inMebibytes(LIMITS.importBytes)}. Nothing was changed.`,
          'too_large',
        );
      }
      files.push({ name: filename || 'The upload', path, size: spool.bytesWritten });
    }
  } catch (error) {
    if (error instanceof ParapetError || codeOf(error) === 'ENOSPC') throw error;
    throw new ParapetError(
      `The upload cannot be read (${messageOf(error)}). Its options go in the query. Nothing was changed.`,
    );
  }
  return files;
}
