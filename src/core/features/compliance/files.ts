import { createHash } from 'node:crypto';
import type { Actor } from '../../access/accounts/actor.js';
import { isVisible } from '../../access/projects/access.js';
import type { RequirementKey } from '../../platform/store/compliance-tables.js';
import { countOf } from '../../platform/store/paging.js';
import { type Database, now, storable } from '../../platform/store/sql.js';
import { LIMITS } from '../../shared/catalogue/limits.js';
import { inMebibytes } from '../../shared/catalogue/units.js';
import type { Download } from '../../shared/contracts/api/index.js';
import type { RequirementChange } from '../../shared/contracts/compliance.js';
import { NotFoundError, ParapetError } from '../../shared/support/errors.js';
import { mediaTypeOfContent } from '../../shared/support/media-type.js';
import { newId, safeFileName, truncate } from '../../shared/support/text.js';
import { KEPT_COLUMNS } from './cited-files.js';

/** Removes and adds a requirement's files, and describes the changes. A duplicate file is not added. */
export async function changeFiles(
  trx: Database,
  key: RequirementKey,
  { files = [], remove_files = [] }: RequirementChange,
  actor: string,
): Promise<string[]> {
  const done: string[] = [];
  for (const id of new Set(remove_files)) {
    const removed = await trx
      .deleteFrom('compliance_files')
      .where((eb) => eb.and({ ...key, id: storable(id) }))
      .returning(['name', 'sha256'])
      .executeTakeFirst();
    if (!removed) throw noSuchFile(id);
    done.push(`removed ${removed.name} (${removed.sha256})`);
  }

  for (const file of files) {
    const [name, bytes] = [safeFileName(file.name) || 'evidence', Buffer.from(file.content, 'base64')];
    if (bytes.length === 0) throw new ParapetError(`${name} is empty. Attach another file.`);
    if (bytes.length > LIMITS.attachmentBytes)
      throw new ParapetError(
        `${name} is larger than ${inMebibytes(LIMITS.attachmentBytes)}. Compress or split it.`,
      );
    const sha256 = createHash('sha256').update(bytes).digest('hex');
    const facts = { id: newId(), name, media_type: mediaTypeOfContent(bytes), size: bytes.length, sha256 };
    const added = await trx
      .insertInto('compliance_files')
      .values({ ...key, ...facts, added_by: actor, added_at: now(), content: file.content })
      .onConflict((conflict) => conflict.doNothing())
      .returning('id')
      .executeTakeFirst();
    if (added) done.push(`added ${name} (${sha256})`);
  }
  if (files.length > 0) await assertWithinLimits(trx, key);
  return done;
}

async function assertWithinLimits(trx: Database, key: RequirementKey): Promise<void> {
  const all = trx.selectFrom('compliance_files').where('project_id', '=', key.project_id);
  if ((await countOf(all.where((eb) => eb.and({ ...key })))) > LIMITS.filesPerRequirement)
    throw new ParapetError(
      `A requirement takes at most ${LIMITS.filesPerRequirement} files. Remove one first.`,
    );
  const { bytes } = await all.select((eb) => eb.fn.sum('size').as('bytes')).executeTakeFirstOrThrow();
  if (Number(bytes) > LIMITS.evidenceBytesPerProject) {
    const max = inMebibytes(LIMITS.evidenceBytesPerProject);
    throw new ParapetError(`A project's evidence takes at most ${max}. Remove some files first.`);
  }
}

/** A file that was removed from its requirement can still be read if a snapshot cites it. */
export async function readEvidenceFile(
  db: Database,
  actor: Actor,
  id: string,
): Promise<Download & { content: [Buffer] }> {
  const copies = db.selectFrom('snapshot_files').select(KEPT_COLUMNS);
  const row = await db
    .selectFrom(db.selectFrom('compliance_files').select(KEPT_COLUMNS).unionAll(copies).as('file'))
    .select(['name', 'media_type', 'content'])
    .where('id', '=', storable(id))
    .where(isVisible(actor, 'file.project_id'))
    .limit(1)
    .executeTakeFirst();
  if (!row) throw noSuchFile(id);
  return { name: row.name, mediaType: row.media_type, content: [Buffer.from(row.content, 'base64')] };
}

function noSuchFile(id: string): ParapetError {
  return new NotFoundError(`There is no file "${truncate(id, 40)}".`);
}
