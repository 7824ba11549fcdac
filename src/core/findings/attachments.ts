import { createHash } from 'node:crypto';
import { LIMITS } from '../catalogue/limits.js';
import { type Database, now } from '../store/sql.js';
import { ParapetError } from '../support/errors.js';
import { mediaTypeOfContent } from '../support/media-type.js';
import { newId, truncate } from '../support/text.js';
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
    const name = fileNameOf(given);
    const sha256 = createHash('sha256').update(content).digest('hex');
    if (digests.has(sha256)) continue;
    if (content.length > LIMITS.attachmentBytes) {
      throw new ParapetError(`${name} is larger than ${LIMITS.attachmentBytes / 2 ** 20} MiB.`);
    }
    if (digests.add(sha256).size > LIMITS.attachmentsPerFinding) {
      throw new ParapetError(`A finding takes at most ${LIMITS.attachmentsPerFinding} attachments.`);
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

/** Safe to save under on any system: no folder, and no hidden file. */
function fileNameOf(path: string): string {
  const name = path.replace(/.*[/\\]/s, '').replace(/[\p{Cc}\p{Cf}<>:"|?*]|^\./gu, '_');
  return truncate(name, 120) || 'attachment';
}
