import { createHash } from 'node:crypto';
import type { Actor } from '../../access/accounts/actor.js';
import { isVisible } from '../../access/projects/access.js';
import { type Database, now, storable } from '../../platform/store/sql.js';
import { LIMITS } from '../../shared/catalogue/limits.js';
import { inMebibytes } from '../../shared/catalogue/units.js';
import type { Download } from '../../shared/contracts/api/index.js';
import { NotFoundError, ParapetError } from '../../shared/support/errors.js';
import { mediaTypeOfContent } from '../../shared/support/media-type.js';
import { newId, safeFileName, truncate } from '../../shared/support/text.js';
import { addHistory } from './history.js';

export interface Upload {
  name: string;
  content: Buffer;
}

/** A file that the finding has already is not added twice. */
export async function attach(
  trx: Database,
  findingId: string,
  uploads: readonly Upload[],
  actor: string,
): Promise<void> {
  if (uploads.length === 0) return;
  const stored = await trx
    .selectFrom('attachments')
    .select('sha256')
    .where('finding_id', '=', findingId)
    .execute();
  const digests = new Set(stored.map(({ sha256 }) => sha256));

  for (const { name: given, content } of uploads) {
    const name = safeFileName(given) || 'attachment';
    const sha256 = createHash('sha256').update(content).digest('hex');
    if (digests.has(sha256)) continue;
    if (content.length > LIMITS.attachmentBytes) {
      throw new ParapetError(
        `${name} is larger than ${inMebibytes(LIMITS.attachmentBytes)}. Compress or split it.`,
      );
    }
    if (digests.add(sha256).size > LIMITS.attachmentsPerFinding) {
      throw new ParapetError(
        `A finding takes at most ${LIMITS.attachmentsPerFinding} attachments. Put several into one archive.`,
      );
    }
    const at = now();
    await trx
      .insertInto('attachments')
      .values({
        id: newId(),
        finding_id: findingId,
        name,
        media_type: mediaTypeOfContent(content),
        size: content.length,
        sha256,
        added_at: at,
        content: content.toString('base64'),
      })
      .execute();
    await addHistory(trx, [findingId], { at, actor, field: 'attachment', value: name });
  }
}

export async function contentOfAttachment(db: Database, id: string): Promise<Buffer> {
  const { content } = await db
    .selectFrom('attachments')
    .select('content')
    .where('id', '=', id)
    .executeTakeFirstOrThrow();
  return Buffer.from(content, 'base64');
}

export async function readAttachment(db: Database, actor: Actor, id: string): Promise<Download> {
  const row = await db
    .selectFrom('attachments')
    .innerJoin('findings', 'findings.id', 'finding_id')
    .select(['name', 'media_type'])
    .where('attachments.id', '=', storable(id))
    .where(isVisible(actor, 'findings.project_id'))
    .executeTakeFirst();
  if (!row) throw new NotFoundError(`There is no attachment "${truncate(id, 40)}".`);
  return { name: row.name, mediaType: row.media_type, content: [await contentOfAttachment(db, id)] };
}
